import type { Event } from "../../perception/events.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { Serial } from "../../shared/serial.ts";
import type { Reader } from "../../store/engine.ts";
import { indexPath } from "../../store/search/fts/file.ts";
import { findLeads } from "../../store/search/fts/find.ts";
import { IndexWriter } from "../../store/search/fts/writer.ts";
import { fingerprints, inSessions, loadMessages, type Message, messageKeys } from "../../store/search/messages.ts";
import type { Query } from "../../store/search/query.ts";
import type { Leads, Period } from "../../store/search/search_index.ts";
import { OnDemandWorker } from "../workers/on_demand.ts";
import type { Indexer } from "./indexer.ts";

/** How many writes the index may be behind before the next waits for it. */
const MAX_BEHIND = 3;
/** A live session's writes are smaller than this, and cost less to index than a worker costs to start. */
const WORKER_CHARS = 200_000;
const SYNC_EVERY_MS = 250;
const RETRY_MS = 10_000;
const AT_ONCE = { sessions: 100, messages: 2000 };
/** Once it has lost this many messages, and more than it holds, the index is made anew to be rid of their words. */
const MIN_REMOVED = 10_000;

/**
 * Keeps the embedded engine's index. New messages are handed to it once they are stored. Whatever that misses, such
 * as a crash between the two, is found by comparing each session's fingerprint on both sides.
 */
export class FtsIndexer implements Indexer {
  readonly #path: string;
  readonly #writer = new IndexWriter();
  readonly #worker = new OnDemandWorker<IndexWriter>("search");
  readonly #steps = new Serial();
  #behind = 0;
  #syncWanted = false;
  #syncing?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;
  #syncedAt = -Infinity;
  #failures = 0;
  #clearings = 0;
  #damaged = false;
  /** Until the index is known to hold everything, search scans the store. */
  #whole = false;
  #started = false;
  #closed = false;

  constructor(private readonly store: Reader, folder: string, private readonly isImporting: () => boolean) {
    this.#path = indexPath(folder);
  }

  get pending(): number {
    return this.#behind + (this.#syncWanted || this.#syncing ? 1 : 0);
  }

  async find(query: Query, period: Period): Promise<Leads | undefined> {
    const fail = (error: unknown): undefined => void this.#fail(error);
    const leads = this.#whole ? await Promise.try(findLeads, this.#path, query, period).catch(fail) : undefined;
    return leads && { ...leads, best: async (...args) => await leads.best(...args).catch(fail) ?? [] };
  }

  async add(events: readonly Event[]): Promise<void> {
    const messages: Message[] = [];
    for (const event of events) {
      // Only the store knows which telling of a message it keeps, and whether it has the original of a copy.
      if (event.kind === "trace" || (event.kind === "message" && (event.retold || event.inherited))) this.sync();
      else if (event.kind === "message" && event.author !== "tma1") {
        const { sessionId, messageId, ts, messageType, author, content } = event;
        messages.push({ sessionId, messageId, ts, messageType, author, content });
      }
    }
    // A command that only passes through leaves its messages to the server's first sync.
    if (messages.length === 0 || this.#damaged || !this.#started) return;
    this.#behind++;
    const added = this.#steps.run(() => this.#index(messages))
      // A new session may be the parent of a fork, whose copies are then no longer to be found.
      .then((isNew) => isNew ? this.sync() : undefined, (error) => this.#fail(error))
      .finally(() => this.#behind--);
    if (this.#behind > MAX_BEHIND) await added;
  }

  start(): void {
    this.#started = true;
    this.sync();
  }

  sync(): void {
    if (!this.#started) return;
    this.#syncWanted = true;
    if (this.#timer !== undefined || this.#syncing || this.#closed) return;
    const due = this.#syncedAt + (this.#failures > 1 ? RETRY_MS : SYNC_EVERY_MS);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#whole && this.isImporting()) {
        // A comparison reads a column of every message, so one for each batch would take quadratic time.
        this.#syncedAt = performance.now();
        return this.sync();
      }
      this.#syncWanted = false;
      this.#syncing = this.#compare().catch((error) => this.#fail(error)).finally(() => {
        this.#syncing = undefined;
        this.#syncedAt = performance.now();
        if (this.#syncWanted) this.sync();
      });
    }, Math.max(0, due - performance.now()));
  }

  async erase(): Promise<void> {
    await this.#steps.run(() => Promise.try(() => this.#clear()));
    this.sync();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#syncing;
    await this.#steps.run(() => Promise.resolve(this.#worker.stop()));
  }

  /** Each step that reads the store also applies what it read, so that no change comes between the two. */
  async #compare(): Promise<void> {
    const path = this.#path;
    let clearings = 0;
    const differing = await this.#steps.run(async () => {
      const { messages, removed } = this.#damaged ? { messages: 0, removed: Infinity } : this.#writer.counts(path);
      if (removed > Math.max(messages, MIN_REMOVED)) this.#clear();
      clearings = this.#clearings;
      return this.#writer.differing(path, await fingerprints(this.store));
    });
    if (differing.length > AT_ONCE.sessions) this.#whole = false;
    while (differing.length > 0 && !this.#closed) {
      const sessionIds = differing.splice(0, AT_ONCE.sessions);
      const missing = await this.#steps.run(async () =>
        this.#writer.keepOnly(path, sessionIds, await messageKeys(this.store, inSessions(sessionIds)))
      );
      while (missing.length > 0 && !this.#closed) {
        const keys = missing.splice(-AT_ONCE.messages).reverse();
        await this.#steps.run(async () => this.#index(await loadMessages(this.store, keys)));
      }
    }
    if (this.#damaged || this.#clearings !== clearings) return;
    this.#whole = true;
    this.#failures = 0;
  }

  #clear(): void {
    this.#whole = false;
    this.#clearings++;
    this.#writer.clear(this.#path);
    this.#damaged = false;
  }

  async #index(messages: Message[]): Promise<boolean> {
    const chars = messages.reduce((sum, { content }) => sum + content.length, 0);
    if (chars < WORKER_CHARS) return this.#writer.add(this.#path, messages);
    return await this.#worker.use((writer) => writer.add(this.#path, messages));
  }

  #fail(error: unknown): void {
    if (this.#failures++ === 0) log("warn", "The search index is being made anew", { error: messageOf(error) });
    this.#damaged = true;
    this.#whole = false;
    this.sync();
  }
}
