import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";

/** Long enough for the hooks of one tool call to share a write. */
const LINGER_MS = 50;
const RETRY_MS = 1000;
const MAX_PER_SEND = 1000;
/** Past this the oldest are dropped. The transcripts still hold what the agents did. */
const MAX_WAITING = 20_000;

/** Holds items until `send` has taken them, in order, and tries again while it fails. */
export class Outbox<Item> {
  #waiting: Item[] = [];
  #sending: Item[] = [];
  #draining?: Promise<void>;
  #closed = false;

  constructor(private readonly send: (items: Item[]) => Promise<void>) {}

  get size(): number {
    return this.#waiting.length + this.#sending.length;
  }

  add(item: Item): void {
    if (this.#waiting.push(item) > MAX_WAITING) {
      this.#waiting.splice(0, MAX_PER_SEND);
      log("warn", "Dropped events that could not be stored", { count: MAX_PER_SEND });
    }
    this.#draining ??= this.#drain();
  }

  async drained(): Promise<void> {
    await this.#draining;
  }

  /** Sends what is left, but gives up at the first failure. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await sleep(LINGER_MS);
    while (this.size > 0) {
      if (this.#sending.length === 0) this.#sending = this.#waiting.splice(0, MAX_PER_SEND);
      try {
        await this.send(this.#sending);
        this.#sending = [];
      } catch (error) {
        log("debug", "Events wait to be stored", { error: messageOf(error) });
        if (this.#closed) break;
        await sleep(RETRY_MS);
      }
    }
    this.#draining = undefined;
  }
}
