import { expose, type Remote, wrap } from "comlink";
import { devNull } from "node:os";
import { Worker, workerData, type WorkerOptions } from "node:worker_threads";
import { messageOf } from "../../shared/errors.ts";
import { BUNDLED } from "../../shared/installation.ts";

/**
 * Left to its defaults, V8 lets each thread's garbage grow to about 150 MB during an import. Below 2 GB it collects
 * sooner. No input within our size limits may need that much, as Deno does not always report a worker that does.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 2000 };
/** An export's decoded form must fit the young generation, or all of it is copied before it dies. */
const OWN_LIMITS: Record<string, typeof resourceLimits> = { otlp: { ...resourceLimits, maxYoungGenerationSizeMb: 48 } };

/**
 * Starts the worker whose entry is `<name>.ts` in this folder. If the worker dies, so does the process: what it
 * acknowledged is on disk, and a clean start is safer than going on without it.
 */
export function spawnWorker<Api>(name: string): { api: Remote<Api>; terminate(): void } {
  // Only Node's workers take limits, but their own channel visits every field of a message, and every byte of a body.
  const { port1, port2 } = new MessageChannel();
  const options = {
    name,
    resourceLimits: OWN_LIMITS[name] ?? resourceLimits,
    workerData: port2,
    transferList: [port2],
  } as unknown as WorkerOptions;
  const worker = new Worker(new URL(`./${name}.${BUNDLED ? "js" : "ts"}`, import.meta.url), options);
  worker.on("error", (error) =>
    setTimeout(() => {
      throw error;
    }));
  return {
    api: wrap<Api>(port1),
    terminate(): void {
      port1.close();
      worker.terminate();
    },
  };
}

export const SPAWN_RETRY_MS = 500;
const DESCRIPTORS = 16;

/** Deno aborts the process if a worker cannot get the file descriptors that it starts with. */
export function canSpawn(): boolean {
  using opened = new DisposableStack();
  try {
    for (let count = 0; count < DESCRIPTORS; count++) opened.use(Deno.openSync(devNull));
    return true;
  } catch (error) {
    return !/os error 2[34]\b/.test(messageOf(error));
  }
}

/** The other end: makes a worker's `api` callable by whoever spawned it. */
export function serveWorker(api: object): void {
  expose(api, workerData);
}
