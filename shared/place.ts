import { join, resolve } from "node:path";
import { homeDir } from "./paths.ts";

/** A path that starts with `.`, `..` or `~` becomes absolute, since the server stands elsewhere. A name stays as it is. */
export function placeNamed(text: string): string {
  if (/^~($|[\\/])/.test(text)) return join(homeDir(Deno.env.toObject()), text.slice(1));
  return /^\.\.?($|[\\/])/.test(text) ? resolve(text) : text;
}
