import ignore, { type Ignore } from "ignore";
import { join, sep } from "node:path";
import { homeDir } from "../../shared/paths.ts";
import { type GitFolders, runGit } from "../../shared/project/git.ts";
import { readOptional } from "../../shared/read_optional.ts";

/** Never a person's work, whatever the project's own rules say: tools' state, and editors' temporary files. */
const NOISE_NAMES = /^(?:\.git|\.jj|\.hg|\.svn|node_modules|__pycache__|\.DS_Store|4913|#.*#)$/;
const NOISE_AFFIXES =
  /^\.#|^\.goutputstream-|^\.tma1-context\.md|(?:~|\.sw[a-px]|\.crswap|___jb_\w+___|\.tmp\.\d+\.\w+)$/;
/** A project's own rules can take these back. */
const DEFAULT_RULES = "**/.claude/settings.local.json\n.idea/workspace.xml";
const RULES_WITHOUT_GIT = "target/\ndist/\nbuild/\nvenv/\n.*/\n*.log";

interface Layer {
  folder: string;
  rules: Ignore;
}

/** The gitignore rules that hold in one folder. */
export class IgnoreRules {
  /** @param layers nearest folder first. */
  constructor(private readonly layers: Layer[] = []) {}

  /** The rules for `folder`, which these ones do not ignore, given the text of its own ignore file. */
  within(folder: string, text: string): IgnoreRules {
    // A farther layer would hide everything in a folder that a nearer one has taken back from it.
    const layers = this.layers.map((layer) => {
      const route = routeTo(layer, folder, true);
      if (!layer.rules.ignores(route)) return layer;
      return { ...layer, rules: rulesOf(layer.rules).add(`!/${route.replace(/[\\*?[]/g, "\\$&")}`) };
    });
    return new IgnoreRules(text.trim() === "" ? layers : [{ folder, rules: rulesOf(text) }, ...layers]);
  }

  ignores(path: string, isFolder: boolean): boolean {
    const name = path.slice(path.lastIndexOf(sep) + 1);
    if (NOISE_NAMES.test(name) || NOISE_AFFIXES.test(name)) return true;
    for (const layer of this.layers) {
      const { ignored, unignored } = layer.rules.test(routeTo(layer, path, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** The files outside the checkout that hold ignore rules for it, weakest first. */
export async function outerIgnoreFiles({ own, common }: GitFolders): Promise<string[]> {
  const env = Deno.env.toObject();
  const named = await runGit(own, ["config", "--path", "core.excludesFile"]);
  const usual = join(env.XDG_CONFIG_HOME || join(homeDir(env), ".config"), "git", "ignore");
  return [named || usual, join(common, "info", "exclude")];
}

/** The rules that come before a root's own `.gitignore`. Without git, the usual output folders stand in for them. */
export async function outerRules(files: string[] | undefined): Promise<string> {
  return [DEFAULT_RULES, ...files ? await Promise.all(files.map(readOptional)) : [RULES_WITHOUT_GIT]].join("\n");
}

function rulesOf(rules: string | Ignore): Ignore {
  return ignore({ ignorecase: Deno.build.os !== "linux", allowRelativePaths: true }).add(rules);
}

function routeTo({ folder }: Layer, path: string, isFolder: boolean): string {
  return path.slice(folder.length + 1).replaceAll(sep, "/") + (isFolder ? "/" : "");
}
