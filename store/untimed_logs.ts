import { millisToNanos } from "../shared/telemetry.ts";
import type { Reader } from "./engine.ts";
import { sql } from "./sql.ts";
import type { Batch } from "./store.ts";
import { otlpLogs } from "./tables.ts";

/**
 * Dates the log records that came with no time, and the events read from them, by when their export was first received.
 * A retry so gets the same rows, which add nothing.
 *
 * @param dated the exports that were dated earlier in this write, and are not stored yet.
 */
export async function dateUntimedLogs(reader: Reader, batch: Batch, dated: Map<string, number>): Promise<Batch> {
  const { events, telemetry, receivedAt } = batch;
  const untimed = telemetry?.logs.filter(({ ts }) => ts === 0n);
  if (!telemetry || !untimed?.[0] || receivedAt === undefined) return batch;

  const [stored] = await reader.query<{ ts: number }>(
    sql`SELECT ts FROM ${otlpLogs} WHERE ${otlpLogs.withKeysOf(untimed)} ORDER BY ts LIMIT 1`,
  );
  const datedAt = dated.getOrInsert(untimed[0].recordId, stored?.ts ?? receivedAt);
  const ts = millisToNanos(datedAt);
  return {
    ...batch,
    // An event may lie before its record, as a call's start does.
    events: events.map((event) => event.ts > 0 ? event : { ...event, ts: event.ts + datedAt }),
    telemetry: {
      ...telemetry,
      logs: telemetry.logs.map((log) => log.ts === 0n ? { ...log, ts, observedAt: ts } : log),
    },
  };
}
