import { hash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { runProgram } from "./run_program.ts";

/** Packs a folder's contents as the installers expect them, with `<archive>.sha256sum` beside it. @returns `archive`. */
export async function releaseArchive(folder: string, archive: string): Promise<string> {
  // GNU tar would take a Windows drive letter in the archive's path for a host.
  await runProgram(["tar", "-czf", basename(archive), "-C", folder, ...readdirSync(folder)], dirname(archive));
  const checksum = hash("sha256", Deno.readFileSync(archive));
  Deno.writeTextFileSync(`${archive}.sha256sum`, `${checksum}  ${basename(archive)}\n`);
  return archive;
}
