import * as v from "valibot";
import type { ToolAction } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { asText } from "./content.ts";
import { maybe, maybeText } from "./fields.ts";
import type { ToolFacts } from "./line_events.ts";
import { absolute, patchedPaths, shellUse } from "./shell_use.ts";

/** The names of one agent's tools, by what they do. */
export type ToolNames = Partial<Record<ToolAction, readonly string[]>>;

const Arguments = v.fallback(
  v.object({
    path: maybeText,
    file_path: maybeText,
    cmd: maybeText,
    command: maybe(v.union([v.string(), v.pipe(v.array(v.string()), v.transform(commandLine))])),
    input: maybeText,
    workdir: maybeText,
  }),
  {},
);

/** What a call's name and arguments say of it. The arguments of `apply_patch` may be the bare patch. */
export function describeTool(names: ToolNames, toolName: string, input: unknown, cwd?: string): ToolFacts {
  const action = (Object.keys(names) as ToolAction[]).find((action) => names[action]!.includes(toolName)) ?? "other";
  const { file_path, path = file_path, cmd, command = cmd, input: patch, workdir } = v.parse(Arguments, input);
  if (action === "shell" && command !== undefined) {
    const use = shellUse(command, workdir === undefined ? cwd : absolute(workdir, cwd));
    // The other arguments, such as a description, change between two runs of one command.
    return { toolName, ...use, inputDigest: digest(command) };
  }
  if (toolName === "apply_patch") {
    const text = command ?? patch ?? asText(input);
    return { toolName, action: "edit", paths: patchedPaths(text, cwd), inputDigest: digest(text) };
  }
  const named = path !== undefined && (action === "read" || action === "edit") ? absolute(path, cwd) : undefined;
  return { toolName, action, paths: named === undefined ? undefined : [named], inputDigest: digest(asText(input)) };
}

/** The script of `bash -lc <script>` and its kin, else the words themselves. */
function commandLine(words: string[]): string {
  return /^-(l?c|Command)$/.test(words.at(-2) ?? "") && /sh(ell)?(\.exe)?$/.test(words[0]!)
    ? words.at(-1)!
    : words.join(" ");
}
