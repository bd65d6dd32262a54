import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { readTextFile } from "../../adapters/wiring/text_file.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { IN_CACHE, keptPackage } from "../../shared/installation.ts";
import { launcherPath } from "../../shared/self_command.ts";

/**
 * Call it before the launcher is written. A tma1 that runs from a cache is copied to where the launcher will look.
 *
 * @throws {UserError} if it cannot be. An earlier copy is left as it was.
 */
export async function keepPackage(dataDir: string): Promise<void> {
  if (!IN_CACHE) return;
  const { copyPackage } = await import("../copy_package.ts");
  const kept = keptPackage(dataDir);
  const [fresh, old] = [`${kept}.new`, `${kept}.old`];
  try {
    Deno.mkdirSync(dirname(kept), { recursive: true, mode: 0o700 });
    [fresh, old].forEach(remove);
    copyPackage(fresh);
    if (existsSync(kept)) Deno.renameSync(kept, old);
    Deno.renameSync(fresh, kept);
    remove(old);
  } catch (error) {
    throw new UserError(`Cannot copy tma1 to ${kept}: ${messageOf(error)}.`);
  }
}

/** Call it after the launcher was written or removed. */
export function dropUnusedPackage(dataDir: string): void {
  const kept = keptPackage(dataDir);
  if (!readTextFile(launcherPath({ dataDir })).text?.includes("npx-package")) remove(kept);
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}
