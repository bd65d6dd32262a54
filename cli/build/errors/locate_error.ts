import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { unescape } from "node:querystring";
import type { BuildError } from "./error_reader.ts";

/**
 * The absolute path of an error's file. A tool may count from a workspace's top or from a package, and a task runner
 * may put a label before the path, so the first reading that exists wins.
 */
export function locateError({ file, packagePath }: BuildError, cwd: string): string {
  if (file.startsWith("file:///")) return resolve(unescape(file.replace(/^file:\/\/(?:\/(?=[A-Z]:))?/, "")));
  const names = packagePath ? tails(`${packagePath}/${file}`, "/") : tails(file, " ");
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    const found = names.map((name) => resolve(folder, name)).find((path) => existsSync(path));
    if (found) return found;
  }
  return resolve(cwd, file);
}

/** `a/b/c`, `b/c` and `c`. */
function tails(text: string, separator: string): string[] {
  const parts = text.split(separator);
  return parts.slice(0, 8).map((_, index) => parts.slice(index).join(separator));
}
