import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { UserError } from "../../../shared/errors.ts";
import { log } from "../../../shared/log.ts";
import type { Settings } from "../../../shared/settings.ts";

/** The release whose source this engine was written against. */
const PINNED_VERSION = "v1.1.4";
export const PROGRAM = Deno.build.os === "windows" ? "greptime.exe" : "greptime";
const OLDEST_VERSION = "1.1.3";

/**
 * A `greptime` in the data folder, else one on PATH, else a download. A version that is asked for is the only one used.
 *
 * @throws {UserError} if none can be had.
 */
export async function findBinary({ dataDir, greptimedbVersion, greptimedbMirror }: Settings): Promise<string> {
  const version = greptimedbVersion ?? PINNED_VERSION;
  if (isTooOld(version.slice(1))) throw new UserError(`TMA1_GREPTIMEDB_VERSION must be v${OLDEST_VERSION} or later.`);
  // A folder of its own, so that a binary which the user or the Go implementation put in `bin` is never replaced.
  const downloads = join(dataDir, "bin", `greptimedb-${version}`);
  const folders = [join(dataDir, "bin"), downloads, ...Deno.env.get("PATH")?.split(delimiter).filter(Boolean) ?? []];
  for (const path of folders.map((folder) => resolve(folder, PROGRAM)).filter(existsSync)) {
    const found = await versionOf(path);
    if (found && (greptimedbVersion ? version.startsWith(`v${found}`) : !isTooOld(found))) return path;
    log("warn", "Passing over a greptime", { path, version: found ?? "it does not run" });
  }

  const path = join(downloads, PROGRAM);
  if (!existsSync(path)) await (await import("./download.ts")).download(version, downloads, greptimedbMirror);
  if (await versionOf(path)) return path;
  throw new UserError(`${path} does not run on this machine. Put a greptime that does on PATH.`);
}

async function versionOf(path: string): Promise<string | undefined> {
  try {
    const { stdout } = await new Deno.Command(path, { args: ["--version"], stdin: "null" }).output();
    return /^version: v?(\d+\.\d+\.\d+)/m.exec(new TextDecoder().decode(stdout))?.[1];
  } catch {
    return undefined;
  }
}

function isTooOld(version: string): boolean {
  return version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0;
}
