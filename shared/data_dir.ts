import { join } from "node:path";
import { messageOf, UserError } from "./errors.ts";

/**
 * The folder that holds what is recorded. It is created if need be, and only its owner can enter it.
 *
 * @throws {UserError} if it cannot be.
 */
export function storeDir(dataDir: string): string {
  const folder = join(dataDir, "data");
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const path of [dataDir, folder]) {
      const { mode, uid } = Deno.statSync(path);
      // A folder that someone else owns, or a shared one such as /tmp, is not ours to close.
      if (mode !== null && uid === Deno.uid() && mode & 0o077 && !(mode & 0o1000)) Deno.chmodSync(path, mode & 0o700);
    }
  } catch (error) {
    throw new UserError(`Cannot use the data folder ${dataDir}: ${messageOf(error)}. Set TMA1_DATA_DIR to another.`);
  }
  return folder;
}

/** Where files are made before they take their place. It is the one folder that the embedded engine may write to. */
export function stagingIn(storeFolder: string): string {
  const folder = join(storeFolder, "staging");
  Deno.mkdirSync(folder, { recursive: true });
  return folder;
}
