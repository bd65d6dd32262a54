import { proxy, type Remote } from "comlink";
import type { ChangeEvent } from "../../perception/events.ts";
import { log } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";
import type { SensorsWorker } from "../workers/sensors.ts";
import { canSpawn, SPAWN_RETRY_MS, spawnWorker } from "../workers/spawn.ts";
import type { LiveCheckout } from "./checkout_sensor.ts";

const PING_MS = 2_000;
const MAX_UNANSWERED = 5;

/**
 * The sensors' worker, which runs only while there is a checkout to follow, and is replaced if it hangs. Deno's
 * watcher opens each path that it hears of, so one named pipe in a project can block it for ever.
 */
export class SensorThread {
  #worker?: { api: Remote<SensorsWorker>; terminate(): void };
  #checkouts: LiveCheckout[] = [];
  #pinger?: ReturnType<typeof setInterval>;

  constructor(private readonly settings: Settings, private readonly emit: (changes: ChangeEvent[]) => unknown) {}

  follow(checkouts: LiveCheckout[]): void {
    this.#checkouts = checkouts;
    if (checkouts.length === 0) return this.#stop();
    if (!this.#worker && !canSpawn()) return void setTimeout(() => this.follow(this.#checkouts), SPAWN_RETRY_MS);
    (this.#worker?.api ?? this.#start()).follow(checkouts);
  }

  remember(root: string, paths: string[]): void {
    this.#worker?.api.remember(root, paths);
  }

  #start(): Remote<SensorsWorker> {
    const { api } = this.#worker = spawnWorker<SensorsWorker>("sensors");
    api.start(this.settings, proxy(this.emit));
    let [wellAt, unanswered] = [0, 0];
    this.#pinger = setInterval(async () => {
      if (unanswered++ === MAX_UNANSWERED) return this.#replace(wellAt);
      const askedAt = Date.now();
      // A refusal, as when the system has no watches left, is an answer too.
      await api.ping().catch(() => {});
      [wellAt, unanswered] = [askedAt, 0];
    }, PING_MS);
    return api;
  }

  /** The new worker reports what was written after `since`. */
  #replace(since: number): void {
    log("warn", "The file sensor hung, so it is started again");
    this.#stop();
    this.follow(this.#checkouts.map((checkout) => ({ ...checkout, since: Math.max(checkout.since, since) })));
  }

  #stop(): void {
    clearInterval(this.#pinger);
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
