// npm's `prepare` and `preinstall` scripts. They run on a machine that may have only Node.
//
// `npm install -g <git URL>` needs help. npm prepares the clone with a second `npm install`, which inherits `-g`. That
// one installs no dependencies, and puts a link to the temporary clone where the first is unpacking the package.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { cwd, env, execPath, platform } from "node:process";
import { packagedDeno, runDeno } from "./deno.mjs";

const global = env.npm_config_global === "true" || env.npm_config_location === "global";
const preparingClone = "_PACOTE_NO_PREPARE_" in env;

if (env.npm_lifecycle_event === "prepare") {
  if (global && preparingClone) undoLinkToClone();
  if (!existsSync("node_modules/esbuild")) installDependencies("--include=dev");
  // `deno install` leaves out the packaged Deno, but whoever ran that has one.
  runDeno(existsSync("node_modules/.deno") ? "deno" : packagedDeno(), ["task", "--quiet", "bundle"]);
} else if (!preparingClone) {
  // The link took the place of whatever dependencies had been unpacked by then.
  if (global && env.npm_package_resolved?.startsWith("git")) installDependencies("--omit=dev");
  if (platform === "win32") copyFileSync("bin/windows.mjs", "bin/tma1");
}

function undoLinkToClone() {
  const link = join(env.npm_config_global_prefix, platform === "win32" ? "" : "lib", "node_modules", "tma1");
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(link) !== cwd()) return;
  unlinkSync(link);
  mkdirSync(link, { recursive: true });
}

function installDependencies(which) {
  rmSync("node_modules", { recursive: true, force: true });
  const local = ["--global=false", "--location=project", `--prefix=${cwd()}`];
  const only = ["--ignore-scripts", "--no-dry-run", "--no-package-lock", "--no-audit", "--no-fund"];
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  execFileSync(execPath, [env.npm_execpath, "install", which, ...local, ...only], { stdio: ["ignore", 2, 2] });
}
