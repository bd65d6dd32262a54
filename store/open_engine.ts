import { storeDir } from "../shared/data_dir.ts";
import type { Settings } from "../shared/settings.ts";
import type { Engine } from "./engine.ts";

/** Loads only the engine that is chosen, and never the other in its place. @throws {UserError} */
export async function openEngine(settings: Settings): Promise<Engine> {
  if (settings.storage === "greptimedb") return (await import("./greptimedb/open.ts")).openGreptimeDb(settings);
  return (await import("./duckdb/engine.ts")).DuckDbEngine.open(storeDir(settings.dataDir));
}
