import { basename, dirname, join, resolve } from "node:path";
import { readOptional } from "../read_optional.ts";
import { remoteKeyOf } from "./remote.ts";

const GIT_TIMEOUT_MS = 10_000;
const MAX_CACHED = 1_000;

/** Where git keeps a checkout's own state, and what all of its worktrees share. Outside a worktree they are one. */
export interface GitFolders {
  own: string;
  common: string;
}

const rootCommits = new Map<string, Promise<string | undefined>>();

/** @returns nothing unless `root` is the top of a checkout. */
export async function gitFoldersOf(root: string): Promise<GitFolders | undefined> {
  const dotGit = join(root, ".git");
  const info = await Deno.stat(dotGit).catch(() => undefined);
  if (!info) return undefined;
  const pointer = info.isFile ? (await readOptional(dotGit))?.match(/^gitdir: *(.+)/)?.[1] : undefined;
  const own = pointer ? resolve(root, pointer.trim()) : dotGit;
  const [head, common] = await Promise.all(["HEAD", "commondir"].map((name) => readOptional(join(own, name))));
  return head === undefined ? undefined : { own, common: resolve(own, common?.trim() ?? ".") };
}

/** The main checkout's folder, or a bare repository's less its `.git`. */
export function repositoryPath(root: string, { own, common }: GitFolders): string {
  if (own === common) return root;
  return basename(common).startsWith(".") ? dirname(common) : common.replace(/\.git$/, "");
}

/** @returns nothing for a repository with neither a remote nor a commit. */
export async function repositoryKey({ common }: GitFolders): Promise<string | undefined> {
  return remoteKeyOf(await readOptional(join(common, "config")) ?? "") ?? await rootCommit(common);
}

/** @returns what git printed, or nothing if it failed or is not installed. */
export async function runGit(gitDir: string, args: string[]): Promise<string | undefined> {
  try {
    const { success, stdout } = await new Deno.Command("git", {
      args: [`--git-dir=${gitDir}`, ...args],
      cwd: gitDir,
      stderr: "null",
      signal: AbortSignal.timeout(GIT_TIMEOUT_MS),
    }).output();
    return success ? new TextDecoder().decode(stdout).trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Finding it walks the whole history, so it is remembered for as long as the folder is the same one. */
async function rootCommit(common: string): Promise<string | undefined> {
  const info = await Deno.stat(common).catch(() => undefined);
  const identity = `${common} ${info?.ino} ${info?.birthtime?.getTime()}`;
  if (rootCommits.size > MAX_CACHED) rootCommits.clear();
  const lookup = rootCommits.get(identity) ?? runGit(common, ["rev-list", "--max-parents=0", "--first-parent", "HEAD"]);
  rootCommits.set(identity, lookup);
  const commit = await lookup;
  if (!commit) rootCommits.delete(identity);
  return commit || undefined;
}
