// Runs the packaged Deno from Node: for npm's `prepare` script, and for the launcher on Windows.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { arch, env, exit, platform } from "node:process";

export function packagedDeno() {
  const target = `${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  return createRequire(import.meta.url).resolve(`@deno/${target}/deno${platform === "win32" ? ".exe" : ""}`);
}

/** Exits as Deno does. */
export function runDeno(deno, args) {
  const { status, error } = spawnSync(deno, args, { stdio: "inherit", env: { ...env, DENO_NO_UPDATE_CHECK: "1" } });
  if (error) throw error;
  exit(status ?? 1);
}
