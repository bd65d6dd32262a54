import { existsSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { messageOf, UserError } from "../../shared/errors.ts";
import { isWithin } from "../../shared/paths.ts";
import type { TextFile } from "./text_file.ts";

/** What a file is to become. */
export interface FileChange {
  before: TextFile;
  /** Absent if the file is to go. */
  text?: string;
  mode?: number;
  /** When the file goes, so do the empty folders above it, up to and with this one. */
  madeFolder?: string;
}

export function changesAnything({ before, text, mode }: FileChange): boolean {
  return text !== before.text || (text !== undefined && (mode ?? before.mode) !== (before.mode ?? mode));
}

/**
 * Makes the changes in order, each file atomically, and takes them all back if one fails.
 *
 * @returns those that changed anything.
 * @throws {UserError} naming the file that could not be written.
 */
export function applyChanges(changes: FileChange[]): FileChange[] {
  const needed = changes.filter(changesAnything);
  const undo: FileChange[] = [];
  for (const change of needed) {
    const { before } = change;
    const madeFolder = missingFolder(before.path);
    try {
      write(change);
    } catch (error) {
      undo.reverse().forEach(write);
      throw new UserError(`Cannot write ${before.path}: ${messageOf(error)}. Nothing was changed.`);
    }
    undo.push({ before, text: before.text, mode: before.mode, madeFolder });
  }
  return needed;
}

/** The topmost folder that has to be made for a file to be written. */
export function missingFolder(path: string): string | undefined {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? undefined : missingFolder(folder) ?? folder;
}

function write({ before, text, mode = before.mode, madeFolder }: FileChange): void {
  if (text !== undefined) {
    Deno.mkdirSync(dirname(before.path), { recursive: true, mode: 0o700 });
    return writeFileAtomic.sync(before.path, text, { mode });
  }
  Deno.removeSync(before.path);
  for (let folder = dirname(before.path); madeFolder && isWithin(madeFolder, folder); folder = dirname(folder)) {
    if (Deno.readDirSync(folder).next().done) Deno.removeSync(folder);
  }
}
