import { setTimeout as sleep } from "node:timers/promises";
import type { Event } from "../perception/events.ts";
import { Perception } from "../perception/mod.ts";
import { RULES } from "../perception/rules/registry.ts";
import { log } from "../shared/log.ts";
import type { Settings } from "../shared/settings.ts";
import type { Batch, JournalEntry } from "../store/store.ts";
import { Outbox } from "./outbox.ts";
import { prepareEvents } from "./prepare.ts";

/** Stored, but of no use to perception. */
const UNFOLDED = new Set<Event["kind"]>(["call", "message", "quota", "signal"]);
/** A store that takes no writes must not silence the hooks for long. */
const DRAIN_MS = 2000;

/** What is happening now: events are folded into perception at once, and stored soon after. */
export class Live {
  readonly perception: Perception;
  readonly #outbox: Outbox<{ event: Event; entry?: JournalEntry }>;
  readonly #listeners = new Set<(events: readonly Event[]) => void>();
  #restored = Promise.withResolvers<void>();
  #position = 0;

  constructor(settings: Settings, write: (batch: Batch) => Promise<void>) {
    const rules = RULES.map(({ kind }) => kind);
    const unknown = settings.disabledRules.filter((kind) => !rules.includes(kind));
    if (unknown.length > 0) {
      log("warn", "TMA1_DISABLED_RULES names rules that do not exist", {
        unknown: unknown.join(),
        rules: rules.join(),
      });
    }
    this.perception = new Perception(settings);
    this.#outbox = new Outbox((items) =>
      write({ events: items.map(({ event }) => event), journal: items.flatMap(({ entry }) => entry ?? []) })
    );
  }

  get pending(): number {
    return this.#outbox.size;
  }

  /** Resolves once perception is where it was before the last stop. */
  get restored(): Promise<void> {
    return this.#restored.promise;
  }

  restore(past: readonly Event[]): void {
    for (const event of past) this.perception.observe(event);
    this.#restored.resolve();
  }

  /** Makes perception anew from what the store still holds. New events wait meanwhile, and hooks get no advice. */
  async refold(recall: () => Promise<Event[]>): Promise<void> {
    for (let awaited; awaited !== this.#restored;) await (awaited = this.#restored).promise;
    this.#restored = Promise.withResolvers();
    let past: Event[] = [];
    try {
      await Promise.race([this.#outbox.drained(), sleep(DRAIN_MS)]);
      past = await recall();
    } finally {
      this.perception.clear();
      this.restore(past);
    }
  }

  /** Takes events as an adapter or a sensor made them. @returns them as they were recorded. */
  async accept(events: readonly Event[]): Promise<Event[]> {
    const prepared = await prepareEvents(events);
    await this.restored;
    this.record(prepared);
    return prepared;
  }

  /** Takes events that are already clipped and redacted. */
  record(events: readonly Event[]): void {
    for (const event of events) {
      if (UNFOLDED.has(event.kind)) {
        this.#outbox.add({ event });
        continue;
      }
      // Perception gets what the journal will give it again, and no slice that keeps a large payload alive.
      const text = JSON.stringify(event.kind === "activity" ? { ...event, detail: undefined } : event);
      this.perception.observe(JSON.parse(text));
      const sessionId = "sessionId" in event ? event.sessionId : undefined;
      this.#outbox.add({ event, entry: { ts: Date.now(), position: this.#position++, sessionId, event: text } });
    }
    for (const listener of this.#listeners) listener(events);
  }

  /** Calls `listener` after each recording. @returns a function that stops it. */
  listen(listener: (events: readonly Event[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): Promise<void> {
    return this.#outbox.close();
  }
}
