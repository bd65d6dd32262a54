import { millisToNanos } from "../../shared/telemetry.ts";
import type { Writer } from "../engine.ts";
import { rewriteRows } from "../merge_rows.ts";
import type { SessionRow } from "../sessions.ts";
import { allOf, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import {
  callReports,
  countedCalls,
  forgotten,
  journal,
  pricesApplied,
  schemaVersion,
  sessions,
  TABLES,
  transcripts,
} from "../tables.ts";

const TIMELESS: readonly Table[] = [sessions, forgotten, transcripts, pricesApplied, schemaVersion];

/** Removes what happened before `horizon`, on one machine or on all. A session that went on keeps its later part. */
export async function eraseBefore(writer: Writer, horizon: number, host: string | undefined): Promise<void> {
  const time = new Date(horizon);
  const own = (condition: Sql): Sql => allOf(condition, host && sql`host = ${host}`);
  // A call's reports differ a little in time, and one that stayed would count it again.
  await writer.remove(callReports, own(sql`call_id IN (SELECT call_id FROM ${countedCalls} WHERE ts < ${time})`));
  for (const table of TABLES.filter((table) => !TIMELESS.includes(table))) {
    if (host && !table.columns.some(({ field }) => field === "host")) continue;
    const inNanos = table.columns.some(({ field, type }) => field === "ts" && type === "nanos");
    await writer.remove(table, own(sql`ts < ${inNanos ? millisToNanos(horizon) : time}`));
  }
  // A recap is journalled later than what it tells of, and a start reads it from the store anyway.
  await writer.remove(journal, own(sql`"event" LIKE '{"kind":"recap"%'`));
  await writer.remove(sessions, own(sql`ended_at < ${time}`));
  const begun = await writer.query<SessionRow>(sql`SELECT * FROM ${sessions} WHERE ${own(sql`ts < ${time}`)}`);
  await rewriteRows(writer, sessions, begun, begun.map((session) => laterPart(session, horizon)));
}

/** The title goes too, because it is the session's first prompt. */
export function laterPart(session: SessionRow, horizon: number): SessionRow {
  const untitled = (session.titledAt ?? horizon) < horizon && { title: undefined, titledAt: undefined };
  return { ...session, ts: Math.max(session.ts, horizon), ...untitled };
}
