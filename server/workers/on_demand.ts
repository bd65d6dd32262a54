import type { Remote } from "comlink";
import { setTimeout as sleep } from "node:timers/promises";
import { canSpawn, SPAWN_RETRY_MS, spawnWorker } from "./spawn.ts";

const IDLE_MS = 30_000;

/** A worker that runs only while there is work for it, so that an idle server does not hold its memory. */
export class OnDemandWorker<Api> {
  #worker?: { api: Remote<Api>; terminate(): void };
  #busy = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(private readonly name: string) {}

  async use<Result>(work: (api: Remote<Api>) => Promise<Result>): Promise<Result> {
    while (!this.#worker && !canSpawn()) await sleep(SPAWN_RETRY_MS);
    clearTimeout(this.#idleTimer);
    this.#worker ??= spawnWorker<Api>(this.name);
    this.#busy++;
    try {
      return await work(this.#worker.api);
    } finally {
      if (--this.#busy === 0) this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS);
    }
  }

  stop(): void {
    clearTimeout(this.#idleTimer);
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
