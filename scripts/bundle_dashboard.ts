// Bundles the dashboard into dist/dashboard, from where the server serves it.
import { build, stop } from "esbuild";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PACKAGE_ROOT } from "../shared/installation.ts";
import { licenceNotices } from "./licence_notices.ts";

const root = fileURLToPath(PACKAGE_ROOT);
const outdir = join(root, "dist", "dashboard");
rmSync(outdir, { recursive: true, force: true });

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["dashboard/main.tsx"],
  outdir: join(outdir, "assets"),
  entryNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  metafile: true,
  jsx: "automatic",
  jsxImportSource: "preact",
});
await stop();

const [script, { cssBundle = "" }] = Object.entries(metafile.outputs)
  .find(([, { entryPoint }]) => entryPoint === "dashboard/main.tsx")!;
const page = Deno.readTextFileSync(join(root, "dashboard", "index.html"))
  .replace("main.js", basename(script))
  .replace("main.css", basename(cssBundle));
Deno.writeTextFileSync(join(outdir, "index.html"), page);
Deno.writeTextFileSync(join(outdir, "NOTICES.txt"), licenceNotices(root, metafile));
