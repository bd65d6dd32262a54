import { expose, type Remote, wrap } from "comlink";
import nodeAdapter from "comlink/dist/esm/node-adapter.mjs";
import { parentPort, Worker } from "node:worker_threads";
import { BUNDLED } from "../../shared/installation.ts";

// Its types describe it as CommonJS.
const nodeEndpoint = nodeAdapter as unknown as typeof nodeAdapter.default;

/** Left to its defaults, V8 lets each thread's garbage grow to about 150 MB during an import. */
const resourceLimits = { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 1536 };

/**
 * Starts the worker whose entry is `<name>.ts` in this folder. If the worker dies, so does the process: what it
 * acknowledged is on disk, and a clean start is safer than going on without it.
 */
export function spawnWorker<Api>(name: string): { api: Remote<Api>; terminate(): void } {
  const worker = new Worker(new URL(`./${name}.${BUNDLED ? "js" : "ts"}`, import.meta.url), { name, resourceLimits });
  return { api: wrap<Api>(nodeEndpoint(worker)), terminate: () => worker.terminate() };
}

/** The other end: makes a worker's `api` callable by whoever spawned it. */
export function serveWorker(api: object): void {
  expose(api, nodeEndpoint(parentPort!));
}
