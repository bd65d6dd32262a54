import { expose, type Remote, wrap } from "comlink";
import { BUNDLED } from "../../shared/installation.ts";

/**
 * Starts the worker whose entry is `<name>.ts` in this folder. If the worker dies, so does the process: what it
 * acknowledged is on disk, and a clean start is safer than going on without it.
 */
export function spawnWorker<Api>(name: string): { api: Remote<Api>; terminate(): void } {
  const worker = new Worker(new URL(`./${name}.${BUNDLED ? "js" : "ts"}`, import.meta.url), { type: "module", name });
  return { api: wrap<Api>(worker), terminate: () => worker.terminate() };
}

/** The other end: makes a worker's `api` callable by whoever spawned it. */
export function serveWorker(api: object): void {
  expose(api);
}
