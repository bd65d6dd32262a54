import { existsSync } from "node:fs";
import { join } from "node:path";
import { storeDir } from "../../shared/data_dir.ts";
import { digest } from "../../shared/digest.ts";
import type { Settings } from "../../shared/settings.ts";
import { StoreUnavailable } from "../engine.ts";
import { externalAddress } from "./address.ts";
import { GreptimeEngine } from "./engine.ts";

/**
 * Starts the managed server, or connects to the external one. An external server that was used before may be down:
 * its engine then fails as unavailable until it is back. One that has never answered is taken for a wrong address.
 *
 * @throws {UserError} naming the cause.
 */
export async function openGreptimeDb(settings: Settings): Promise<GreptimeEngine> {
  if (settings.databaseUrl === undefined) {
    const managed = await (await import("./managed/mod.ts")).startManaged(settings);
    return connected(new GreptimeEngine(managed.address, managed));
  }
  const address = externalAddress(settings);
  const { host, port, database, httpUrl, tls } = address;
  const usedBefore = join(
    storeDir(settings.dataDir),
    `reached-${digest(JSON.stringify([host, port, database, httpUrl, tls]))}`,
  );
  const engine = await connected(new GreptimeEngine(address), existsSync(usedBefore));
  Deno.writeTextFileSync(usedBefore, "");
  return engine;
}

async function connected(engine: GreptimeEngine, mayBeDown = false): Promise<GreptimeEngine> {
  try {
    await engine.connect();
  } catch (error) {
    if (mayBeDown && error instanceof StoreUnavailable && !error.code.startsWith("28")) return engine;
    await engine.close();
    throw error;
  }
  return engine;
}
