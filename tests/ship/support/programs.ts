import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PACKAGE_ROOT } from "../../../shared/installation.ts";
import { onPath } from "../../support/on_path.ts";

export const ROOT = fileURLToPath(PACKAGE_ROOT);
export const QUIET_PWSH = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

export function which(program: string) {
  const path = onPath(program);
  assert.ok(path, `These tests need ${program} on the PATH. .ci/run shows how to get it.`);
  return path;
}

/** Runs a program that must succeed. @returns all that it printed. */
export async function succeed([program, ...args]: string[], options: Deno.CommandOptions = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, cwd: ROOT, ...options }).output();
  const printed = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  assert.equal(code, 0, `${program} ${args.join(" ")}\n${printed}`);
  return printed;
}

/** Runs the smoke script on a build, as a user who is not root, with neither Deno nor Node on the PATH. */
export async function smoke(tma1: string) {
  const folder = Deno.makeTempDirSync({ prefix: "tma1-smoke-driver-" });
  try {
    Deno.chmodSync(folder, 0o777);
    Deno.copyFileSync(join(ROOT, "scripts", "smoke.ts"), join(folder, "smoke.ts"));
    Deno.copyFileSync(Deno.execPath(), join(folder, "deno"));
    const nobody = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const env = { HOME: folder, PATH: "/nowhere", DENO_NO_UPDATE_CHECK: "1" };
    const command = [join(folder, "deno"), "run", "-A", "--no-config", "smoke.ts", tma1];
    const printed = await succeed(command, { cwd: folder, clearEnv: true, env, ...nobody });
    assert.deepEqual(printed.match(/(?<=^ok )\w+/gm), ["serve", "ingest", "query", "mcp", "dashboard"]);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
