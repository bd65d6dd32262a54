import { join } from "node:path";
import { ADAPTERS } from "../../adapters/registry.ts";
import type { Event } from "../../perception/events.ts";
import { storeDir } from "../../shared/data_dir.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";
import { type DatabaseAccess, StoreUnavailable } from "../../store/engine.ts";
import { JOURNAL_MS, pruneJournal, readJournal } from "../../store/journal.ts";
import { projectRecaps } from "../../store/reports/recaps.ts";
import { sessionUsage } from "../../store/reports/session_usage.ts";
import { type Batch, Store } from "../../store/store.ts";
import { Reviewer } from "../review/reviewer.ts";
import type { TranscriptProgress } from "../transcripts/progress.ts";
import { Tailer } from "../transcripts/tailer.ts";
import { OnDemandWorker } from "../workers/on_demand.ts";
import type { OtlpWorker } from "../workers/otlp.ts";
import type { Indexer } from "./indexer.ts";
import { openIndexer } from "./open_indexer.ts";
import { Pricing } from "./pricing.ts";
import { ProjectKeys } from "./project_keys.ts";
import { Retention } from "./retention.ts";
import { Spool } from "./spool.ts";
import { UserSql } from "./user_sql.ts";
import { WriteQueue } from "./write_queue.ts";

/** Only the sessions of these are ever live. */
const HOOKED = new Set<string>(ADAPTERS.flatMap(({ agentSource, hooks }) => hooks ? agentSource : []));
const UPKEEP_MS = 60 * 60_000;

export interface RecorderStatus {
  pending: number;
  /** Why the last write failed, until one succeeds. */
  error?: string;
  transcripts: TranscriptProgress;
  /** Batches on disk that wait for the database. */
  spooled: number;
  /** Absent if the store is embedded. */
  greptimedb?: "running" | "unreachable";
  access?: DatabaseAccess;
}

/** Owns the store and everything that writes to it. A command can open one when no server runs. */
export class Recorder {
  readonly otlpWorker = new OnDemandWorker<OtlpWorker>("otlp");
  readonly tailer: Tailer;
  readonly userSql: UserSql;
  readonly indexer: Indexer;
  readonly retention: Retention;
  readonly reviewer: Reviewer;
  readonly projectKeys: ProjectKeys;
  readonly #queue = new WriteQueue((batches) => this.#store(batches));
  readonly #spool: Spool;
  #error?: string;
  #upkeep?: ReturnType<typeof setInterval>;

  /**
   * @param onLearned gets what the store knows and live sessions should: their totals, and projects' recaps.
   * @param onErased is called when the store has lost something that they may remember.
   */
  private constructor(
    readonly store: Store,
    readonly pricing: Pricing,
    private readonly settings: Settings,
    private readonly onLearned?: (events: Event[]) => void,
    onErased?: () => Promise<void>,
  ) {
    this.userSql = new UserSql(store, settings.queryConcurrency);
    this.projectKeys = new ProjectKeys(store);
    this.reviewer = new Reviewer(settings);
    this.indexer = openIndexer(store, settings, () => this.tailer.isImporting);
    this.retention = new Retention(store, this.indexer, settings, async () => await onErased?.());
    const enqueue = (batch: Batch): Promise<void> => this.#queue.add(batch);
    this.#spool = new Spool(join(storeDir(settings.dataDir), "spool"), settings.spoolMb * 2 ** 20, enqueue);
    // A transcript is its own spool: it is read on from where the store left off.
    this.tailer = new Tailer(store, enqueue, (sessionIds) => this.#recap(sessionIds));
  }

  static async open(
    settings: Settings,
    onLearned?: (events: Event[]) => void,
    onErased?: () => Promise<void>,
  ): Promise<Recorder> {
    const store = await Store.open(settings);
    return new Recorder(store, new Pricing(store, settings.dataDir), settings, onLearned, onErased);
  }

  /** What perception must fold to be where it was. While the database is down it starts afresh. */
  async recall(): Promise<Event[]> {
    const { store } = this;
    const past = Promise.all([projectRecaps(store), readJournal(store, store.host, Date.now())]);
    return (await past.catch((error) => error instanceof StoreUnavailable ? [] : Promise.reject(error))).flat();
  }

  /** Imports the history, and from then on follows the transcripts. */
  follow(): void {
    this.indexer.start();
    this.#spool.replay();
    this.pricing.follow();
    this.tailer.follow();
    this.#tidy();
    this.#upkeep = setInterval(() => this.#tidy(), UPKEEP_MS);
  }

  /** Takes up settings that changed while the server runs. */
  adjust(settings: Settings): void {
    const keepsLess = (settings.dataTtlMs ?? Infinity) < (this.settings.dataTtlMs ?? Infinity);
    Object.assign(this.settings, settings);
    this.userSql.concurrency = settings.queryConcurrency;
    this.store.ttlMs = settings.dataTtlMs;
    if (keepsLess) this.#tidy();
  }

  /** Resolves once the batch would survive a crash. */
  write(batch: Batch): Promise<void> {
    return this.#spool.write(batch);
  }

  /** To be called once rows have come in other than by `write`. */
  async imported(): Promise<void> {
    this.indexer.sync();
    this.onLearned?.(await projectRecaps(this.store));
  }

  status(): RecorderStatus {
    const transcripts = this.tailer.progress();
    this.pricing.look();
    const spooled = this.#spool.size;
    const pending = this.#queue.size + spooled + this.tailer.pending + this.indexer.pending + this.pricing.pending +
      this.retention.pending;
    return { pending, error: this.store.engine.damage?.message ?? this.#error, transcripts, spooled };
  }

  /** Also asks the database, if there is one, whether it is there. */
  async health(): Promise<RecorderStatus> {
    const { server } = this.store.engine;
    if (!server) return this.status();
    const error = await server.ping().then(() => undefined, messageOf);
    const status = { ...this.status(), access: server.access };
    return error ? { ...status, error, greptimedb: "unreachable" } : { ...status, greptimedb: "running" };
  }

  async close(): Promise<void> {
    clearInterval(this.#upkeep);
    await Promise.all([this.tailer.stop(), this.pricing.stop(), this.#spool.stop()]);
    await this.#queue.drained();
    await this.projectKeys.stop();
    this.otlpWorker.stop();
    await this.indexer.close();
    await this.store.close();
  }

  async #store(batches: Batch[]): Promise<void> {
    const { events, calls } = await this.store.write(...batches).catch((error) => {
      if (this.#error === undefined) log("error", "Cannot store what is recorded", { error: messageOf(error) });
      this.#error = messageOf(error);
      throw error;
    });
    if (this.#error !== undefined) log("info", "Storing works again");
    this.#error = undefined;
    this.projectKeys.observe(events);
    await this.indexer.add(events);

    const since = Date.now() - JOURNAL_MS;
    const active = calls.filter(({ ts, agentSource }) => ts > since && HOOKED.has(agentSource));
    if (active.length > 0) this.onLearned?.(await sessionUsage(this.store, active.map(({ sessionId }) => sessionId)));
  }

  async #recap(sessionIds: string[]): Promise<void> {
    if (sessionIds.length > 0) this.onLearned?.(await projectRecaps(this.store, sessionIds));
  }

  #tidy(): void {
    this.retention.expire().catch((error) => log("warn", "Cannot remove expired data", { error: messageOf(error) }));
    pruneJournal(this.store.engine, this.store.host, Date.now())
      .catch((error) => log("warn", "Cannot prune the journal", { error: messageOf(error) }));
  }
}
