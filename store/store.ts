import type { Event } from "../perception/events.ts";
import { storeDir } from "../shared/data_dir.ts";
import type { Settings } from "../shared/settings.ts";
import type { Pricer } from "./calls/count.ts";
import { DuckDbEngine } from "./duckdb/engine.ts";
import type { Engine, Reader } from "./engine.ts";
import { mergeRows } from "./merge_rows.ts";
import { migrate } from "./migrations.ts";
import { PriceList } from "./prices/price_list.ts";
import { defineViews } from "./published/views.ts";
import { type Sql, sql } from "./sql.ts";
import type { RowOf } from "./table.ts";
import { journal, otlpLogs, otlpPoints, otlpSpans, transcripts } from "./tables.ts";
import type { TelemetryRows } from "./telemetry_rows.ts";
import { writeEvents } from "./write_events.ts";

export type TranscriptRow = RowOf<typeof transcripts>;
export type JournalEntry = Omit<RowOf<typeof journal>, "host" | "entryId">;

/** What is written together. Writing a batch again changes nothing, so a failed one can be retried. */
export interface Batch {
  events: Event[];
  telemetry?: TelemetryRows;
  journal?: JournalEntry[];
  /** How far the transcripts are read once the events are stored. */
  transcripts?: TranscriptRow[];
}

export interface Written {
  /** The calls that the batch added or changed. */
  calls: { ts: number; sessionId: string }[];
}

/** Everything that tma1 has recorded. Reports are the functions in `reports/`, which take it as their `Reader`. */
export class Store implements Reader {
  /** For the calls that are written from now on. */
  prices = new PriceList();

  private constructor(readonly engine: Engine, readonly host: string) {}

  /** @throws {UserError} if the store is in use, damaged, or of a newer format. */
  static async open(settings: Settings): Promise<Store> {
    const engine = await DuckDbEngine.open(storeDir(settings.dataDir));
    try {
      await migrate(engine);
      await defineViews(engine);
    } catch (error) {
      await engine.close();
      throw error;
    }
    return new Store(engine, Deno.hostname());
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.engine.query(statement);
  }

  /** How far this machine's transcripts have been read. */
  readPositions(): Promise<TranscriptRow[]> {
    return this.query(sql`SELECT * FROM ${transcripts} WHERE host = ${this.host}`);
  }

  /** The batches survive a crash once the promise resolves. */
  write(...batches: Batch[]): Promise<Written> {
    const all = <Item>(pick: (batch: Batch) => Item[] | undefined): Item[] => batches.flatMap((one) => pick(one) ?? []);
    const { host } = this;
    return this.engine.write(async (writer) => {
      const spans = all(({ telemetry }) => telemetry?.spans);
      await writer.add(otlpSpans, spans);
      await writer.add(otlpLogs, all(({ telemetry }) => telemetry?.logs));
      await writer.add(otlpPoints, all(({ telemetry }) => telemetry?.points));
      const price: Pricer = (call) => this.prices.price(call);
      const context = { host, price, traceIds: spans.map(({ traceId }) => traceId) };
      const calls = await writeEvents(writer, all(({ events }) => events), context);
      const entries = all((batch) => batch.journal);
      await writer.add(journal, entries.map((entry) => ({ ...entry, host, entryId: `${host}/${entry.position}` })));
      // Last, so that an engine without transactions never records a position past data that it lost.
      await mergeRows(writer, transcripts, all((batch) => batch.transcripts), (_, later) => later);
      return { calls };
    });
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}
