import { lstatSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";

export interface TextFile {
  /** With links resolved, so that writing to it keeps them. */
  path: string;
  /** Absent if there is no such file. */
  text?: string;
  mode?: number;
}

/** @throws {UserError} if the file cannot be read or is not UTF-8, which could not be written back unchanged. */
export function readTextFile(path: string): TextFile {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Deno.readFileSync(path));
    const { mode } = Deno.statSync(path);
    return { path: realPath(path), text, mode: Deno.build.os === "windows" ? undefined : Number(mode) & 0o7777 };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return { path: realPath(path) };
    throw new UserError(`Cannot read ${path}: ${error instanceof TypeError ? "it is not UTF-8" : messageOf(error)}.`);
  }
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Where a path leads, also if nothing is there yet. */
function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound) || dirname(path) === path) return path;
    const folder = realPath(dirname(path));
    return isLink(path) ? realPath(resolve(folder, Deno.readLinkSync(path))) : join(folder, basename(path));
  }
}
