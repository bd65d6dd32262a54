import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { lockHolder } from "../../server/lock.ts";
import { homeDir } from "../../shared/paths.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { waitUntil } from "./wait_until.ts";

/** For a machine with no service manager. The process outlives the terminal, but not a restart. */
export const background: ServiceManager = {
  title: "background process",
  async start({ command: [program, ...args], env, variables, logPath }: Service): Promise<void> {
    const log = openSync(logPath, "a", 0o600);
    // As under a manager, the server gets the saved settings, and not whatever this shell happens to have.
    const inherited = Object.entries(env).filter(([name]) => !name.startsWith("TMA1_"));
    const server = spawn(program, args, {
      cwd: homeDir(env),
      env: { ...Object.fromEntries(inherited), ...variables },
      stdio: ["ignore", "ignore", log],
      detached: true,
    });
    await once(server, "spawn");
    server.unref();
    closeSync(log);
  },
  stop: endServer,
};

/** Stops the server that has the data folder, whoever started it. */
export async function endServer({ settings }: Service): Promise<void> {
  const server = lockHolder(settings.dataDir);
  try {
    if (server) Deno.kill(server.pid, "SIGTERM");
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  await waitUntil(() => !lockHolder(settings.dataDir));
}
