import type { Event } from "../perception/events.ts";
import type { Settings } from "../shared/settings.ts";
import { Screen } from "./data/screen.ts";
import { Tombstones } from "./data/tombstones.ts";
import { type Engine, type Reader, type Span, StoreUnavailable, type Writer } from "./engine.ts";
import { mergeRows } from "./merge_rows.ts";
import { migrate } from "./migrations.ts";
import { openEngine } from "./open_engine.ts";
import { PriceList } from "./prices/price_list.ts";
import { VIEWS } from "./published/views.ts";
import { type Sql, sql } from "./sql.ts";
import type { RowOf, Table } from "./table.ts";
import { journal, otlpLogs, otlpPoints, otlpSpans, transcripts } from "./tables.ts";
import type { TelemetryRows } from "./telemetry_rows.ts";
import { dateUntimedLogs } from "./untimed_logs.ts";
import { type WriteContext, writeEvents } from "./write_events.ts";

export type TranscriptRow = RowOf<typeof transcripts>;
export type JournalEntry = Omit<RowOf<typeof journal>, "host" | "entryId">;

/** What is written together. Writing a batch again changes nothing, so a failed one can be retried. */
export interface Batch {
  events: Event[];
  telemetry?: TelemetryRows;
  /** When the telemetry came. */
  receivedAt?: number;
  journal?: JournalEntry[];
  /** How far the transcripts are read once the events are stored. */
  transcripts?: TranscriptRow[];
}

export interface Written {
  /** Those of the events that were not forgotten. */
  events: Event[];
  /** The calls that the batch added or changed. */
  calls: { ts: number; agentSource: string; sessionId: string }[];
}

/** Everything that tma1 has recorded. Reports are the functions in `reports/`, which take it as their `Reader`. */
export class Store implements Reader {
  /** For the calls that are written from now on. */
  prices = new PriceList();
  readonly #screen = new Screen();
  #tombstones?: Tombstones;
  #ready?: Promise<void>;

  private constructor(
    readonly engine: Engine,
    readonly host: string,
    private readonly isShared: boolean,
    /** How long anything is kept. */
    public ttlMs?: number,
  ) {}

  /**
   * A database that is down for now is made ready by the first write that reaches it.
   *
   * @throws {UserError} if the store is in use, damaged, out of reach, or of a newer format.
   */
  static async open(settings: Settings): Promise<Store> {
    const { machineName = Deno.hostname(), storage, databaseUrl, dataTtlMs } = settings;
    const isShared = storage === "greptimedb" && databaseUrl !== undefined;
    const store = new Store(await openEngine(settings), machineName, isShared, dataTtlMs);
    try {
      await store.ready();
    } catch (error) {
      if (error instanceof StoreUnavailable && !await store.engine.server?.ping().then(() => true, () => false)) {
        return store;
      }
      await store.engine.close({ untouched: true });
      throw error;
    }
    return store;
  }

  /** Resolves once the tables are there, in the latest format. */
  ready(): Promise<void> {
    return this.#ready ??= migrate(this.engine).then(() => this.engine.defineViews(VIEWS)).catch((error) => {
      this.#ready = undefined;
      throw error;
    });
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.engine.query(statement);
  }

  spanOf(table: Table, sessionIds: readonly string[]): Span | undefined {
    return this.engine.spanOf?.(table, sessionIds);
  }

  /** How far this machine's transcripts have been read. */
  readPositions(): Promise<TranscriptRow[]> {
    return this.query(sql`SELECT * FROM ${transcripts} WHERE host = ${this.host}`);
  }

  /** The batches survive a crash once the promise resolves. */
  write(...given: Batch[]): Promise<Written> {
    return this.change(async (writer, tombstones, { host, price }) => {
      const batches: Batch[] = [];
      const dated = new Map<string, number>();
      for (const batch of given) {
        batches.push(await this.#screen.batch(writer, tombstones, await dateUntimedLogs(writer, batch, dated)));
      }
      const all = <Item>(pick: (one: Batch) => Item[] | undefined): Item[] => batches.flatMap((one) => pick(one) ?? []);
      const events = all((batch) => batch.events);
      const spans = all(({ telemetry }) => telemetry?.spans);
      await writer.add(otlpSpans, spans);
      await writer.add(otlpLogs, all(({ telemetry }) => telemetry?.logs));
      await writer.add(otlpPoints, all(({ telemetry }) => telemetry?.points));
      const context = { host, price, traceIds: spans.map(({ traceId }) => traceId) };
      const calls = await writeEvents(writer, events, context);
      const entries = all((batch) => batch.journal);
      await writer.add(journal, entries.map((entry) => ({ ...entry, host, entryId: `${host}/${entry.position}` })));
      // Last, so that an engine without transactions never records a position past data that it lost.
      await mergeRows(writer, transcripts, all((batch) => batch.transcripts), (_, later) => later);
      return { events, calls };
    });
  }

  /** A write that knows what is forgotten. */
  async change<Result>(
    work: (writer: Writer, tombstones: Tombstones, context: Omit<WriteContext, "traceIds">) => Promise<Result>,
  ): Promise<Result> {
    await this.ready();
    const { host } = this;
    const [result, tombstones] = await this.engine.write(async (writer) => {
      const tombstones = this.#tombstones?.areFresh
        ? this.#tombstones
        : await Tombstones.load(writer, host, this.isShared);
      tombstones.ttlMs = this.ttlMs ?? Infinity;
      // Should the write fail, they may hold more than was stored.
      this.#tombstones = undefined;
      return [await work(writer, tombstones, { host, price: (call) => this.prices.price(call) }), tombstones] as const;
    });
    this.#tombstones = tombstones;
    return result;
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}
