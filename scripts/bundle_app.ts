// Bundles the command line and the server's workers into dist/app, for the npm package and the executable alike.
import { build, stop } from "esbuild";
import { globSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { copiedDeno, PACKAGE_ROOT } from "../shared/installation.ts";
import { licenceNotices } from "./licence_notices.ts";

const root = fileURLToPath(PACKAGE_ROOT);
const outdir = join(root, "dist", "app");

const workers = globSync("server/workers/*.ts", { cwd: root })
  .filter((path) => /^serveWorker\(/m.test(Deno.readTextFileSync(join(root, path))));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["main.ts", ...workers].map((path) => ({ in: path, out: basename(path, ".ts") })),
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  external: ["@duckdb/node-bindings"],
  // For the CommonJS libraries. It costs nothing until one of them calls it.
  banner: { js: 'const require=(id)=>process.getBuiltinModule("module").createRequire(import.meta.url)(id);' },
  define: { __filename: "import.meta.filename", __dirname: "import.meta.dirname" },
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: "none",
  metafile: true,
  write: false,
});
await stop();

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
for (const { path, text } of outputFiles) {
  // Before it runs anything, Deno reads every module that a literal `import()` names. That would be all commands.
  Deno.writeTextFileSync(path, text.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import(String($1))"));
}
Deno.writeTextFileSync(join(outdir, "NOTICES.txt"), licenceNotices(root, metafile));

// `deno install` leaves out the packaged Deno. With this link, bin/tma1 runs the bundle from a checkout too.
if (Deno.build.os !== "windows") {
  const link = copiedDeno(root);
  rmSync(link, { force: true });
  mkdirSync(dirname(link), { recursive: true });
  Deno.symlinkSync(Deno.execPath(), link);
}
