import { setTimeout as sleep } from "node:timers/promises";
import { restoreHookScript } from "../adapters/wiring/hook_script.ts";
import { messageOf, UserError } from "../shared/errors.ts";
import { isLoopback } from "../shared/hosts.ts";
import { log } from "../shared/log.ts";
import type { Settings } from "../shared/settings.ts";
import { keepContextFiles } from "./context_files.ts";
import type { Daemon } from "./daemon.ts";
import { releaseMemoryWhenIdle } from "./idle_memory.ts";
import { listen } from "./listen.ts";
import { Live } from "./live.ts";
import { lockDataDir } from "./lock.ts";
import { RecorderLink } from "./recorder_link.ts";
import { Sensors } from "./sensors/sensors.ts";

/** How long requests under way may take to finish when the server stops. */
const GRACE_MS = 2000;

export interface Server {
  /** Stores what was accepted, and closes the store. */
  stop(): Promise<void>;
}

/**
 * Resolves once the store is open and every route answers. History is imported from then on.
 *
 * @throws {UserError} if the port or the data folder is taken, or the store cannot be opened.
 */
export async function startServer(settings: Settings): Promise<Server> {
  if (!isLoopback(settings.host) && settings.token === undefined) {
    throw new UserError(`Listening on ${settings.host} lets other machines in, so TMA1_TOKEN must be set.`);
  }
  const lock = lockDataDir(settings);
  const stopping = new AbortController();
  const recorder = new RecorderLink();
  const live = new Live(settings, (batch) => recorder.write(batch));
  const sensors = new Sensors(settings, live, stopping.signal);
  const daemon: Daemon = { settings, live, recorder, sensors, stopping: stopping.signal };

  const http = listen(daemon);
  if (settings.enableFileCallback && !settings.disableInjection) keepContextFiles(live, stopping.signal);
  restoreScript(settings);
  live.restore(
    await recorder.open(
      settings,
      (events) => live.restored.then(() => live.record(events)),
      () => live.refold(() => recorder.recall()),
    ),
  );
  releaseMemoryWhenIdle(() => recorder.releaseMemory(), stopping.signal);

  return {
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.race([http.shutdown(), sleep(GRACE_MS)]);
      await live.close();
      await recorder.close();
      lock.close();
    },
  };
}

function restoreScript(settings: Settings): void {
  try {
    if (restoreHookScript(settings)) log("debug", "Wrote the hook script");
  } catch (error) {
    log("warn", "Cannot write the hook script", { error: messageOf(error) });
  }
}
