import { join } from "node:path";

/** Whether this code runs from the bundle, whose files all lie in `dist/app`, and not from the sources. */
export const BUNDLED: boolean = import.meta.url.endsWith(".js");

/** The folder that holds `package.json` and `dist`: the checkout, the npm package or the unpacked executable. */
export const PACKAGE_ROOT: URL = new URL(BUNDLED ? "../../" : "../", import.meta.url);

/** Whether the package lies in the cache of `npx`, `pnpm dlx` or `bunx`, which may be cleared at any time. */
export const IN_CACHE: boolean = BUNDLED && /\/(_npx|dlx|bunx-[^/]+)\//.test(PACKAGE_ROOT.pathname);

/** Where a package that was started from such a cache is kept. */
export function keptPackage(dataDir: string): string {
  return join(dataDir, "bin", "npx-package");
}

/** Where a copy of the package has its Deno. The `sh` launcher looks in any folder of that scope. */
export function copiedDeno(root: string): string {
  return join(root, "node_modules", "@deno", "runtime", Deno.build.os === "windows" ? "deno.exe" : "deno");
}
