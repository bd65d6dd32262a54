// `deno task portable <folder>` puts a `tma1` there that needs neither the checkout nor a download: the bundle with
// this machine's Deno and DuckDB. It is how install.sh builds from a checkout.
import { join, resolve } from "node:path";
import { copyPackage } from "../cli/copy_package.ts";

if (Deno.args.length !== 1) {
  console.error("Usage: deno task portable <folder>");
  Deno.exit(1);
}
const folder = resolve(Deno.args[0]!);
copyPackage(join(folder, "tma1-package"));
Deno.symlinkSync(join("tma1-package", "bin", "tma1"), join(folder, "tma1"));
