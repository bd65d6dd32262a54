import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { sentFindings } from "../../tables.ts";

export interface BudgetRow {
  /** As `2026-03-08`. */
  date: string;
  kind: string;
  count: number;
  overBudget: boolean;
}

export interface BudgetOptions {
  /** Calendar days, today included. */
  days: number;
  /** How many findings of one rule a day are fine. */
  budget: number;
  /** Days are those of its time zone. */
  now: Temporal.ZonedDateTime;
}

/** How often each rule spoke on each day, newest day first. */
export async function anomalyBudget(reader: Reader, options: BudgetOptions): Promise<BudgetRow[]> {
  const { days, budget, now } = options;
  const local = (ts: number): Temporal.ZonedDateTime =>
    Temporal.Instant.fromEpochMilliseconds(ts).toZonedDateTimeISO(now.timeZoneId);
  const since = now.subtract({ days: days - 1 }).startOfDay().epochMilliseconds;
  const sent = await reader.query<{ ts: number; kind: string }>(
    sql`SELECT ts, kind FROM ${sentFindings} WHERE ts >= ${new Date(since)}`,
  );
  const rows = new Map<string, BudgetRow>();
  for (const { ts, kind } of sent) {
    const date = local(ts).toPlainDate().toString();
    const count = (rows.get(date + kind)?.count ?? 0) + 1;
    rows.set(date + kind, { date, kind, count, overBudget: count > budget });
  }
  return [...rows.values()].sort((a, b) => b.date.localeCompare(a.date) || a.kind.localeCompare(b.kind));
}
