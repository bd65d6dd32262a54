import { cpSync, mkdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { arch, platform } from "node:process";
import { fileURLToPath } from "node:url";
import { copiedDeno, PACKAGE_ROOT } from "../shared/installation.ts";

/** Copies what the package is made of, without its dependencies. */
export function copyBundle(destination: string): void {
  for (const name of ["package.json", "LICENSE", "bin", "dist/app", "dist/dashboard"]) {
    cpSync(new URL(name, PACKAGE_ROOT), join(destination, name), { recursive: true });
  }
}

/** Makes a copy of the package that needs nothing outside itself: the bundle, DuckDB and the Deno that is running. */
export function copyPackage(destination: string): void {
  copyBundle(destination);
  const bindings = folderOf("@duckdb/node-bindings", fileURLToPath(PACKAGE_ROOT));
  for (const name of ["@duckdb/node-bindings", `@duckdb/node-bindings-${platform}-${arch}`, "detect-libc"]) {
    cpSync(folderOf(name, bindings), join(destination, "node_modules", name), { recursive: true });
  }
  const deno = copiedDeno(destination);
  mkdirSync(dirname(deno), { recursive: true });
  cpSync(Deno.execPath(), deno);
}

function folderOf(name: string, dependant: string): string {
  return realpathSync(dirname(createRequire(join(dependant, "package.json")).resolve(`${name}/package.json`)));
}
