import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first file on the PATH that has one of these names. */
export function onPath(...names: string[]): string | undefined {
  const folders = Deno.env.get("PATH")!.split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}
