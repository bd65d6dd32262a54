import type { Report } from "../calls/merge.ts";
import { coveredStandIns } from "../calls/withdrawals.ts";
import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { raw, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import * as tables from "../tables.ts";
import { distinct } from "./distinct.ts";
import { eraseQuotations } from "./erase_quotations.ts";
import { namesOf, type Tombstones, UNIQUE_ID_CHARS } from "./tombstones.ts";

const { callReports, countedCalls, messageBlocks, otlpLogs, otlpPoints, otlpSpans, sessions, TABLES } = tables;
const SESSION_ID = raw("session_id");

export function tablesWith(field: string): Table[] {
  return TABLES.filter(({ columns }) => columns.some((column) => column.field === field));
}

/** Removes sessions, or traces, from every table for good. After a failure it can be run again. */
export async function eraseSessions(writer: Writer, tombstones: Tombstones, sessionIds: string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  // Telemetry may name a subagent as a conversation of its own.
  const agents = await distinct(writer, raw("agent_id"), callReports, isIn(SESSION_ID, sessionIds));
  const ids = [...sessionIds.flatMap(namesOf), ...agents.filter((id) => id.length >= UNIQUE_ID_CHARS)];
  const own = isIn(SESSION_ID, ids);
  await tombstones.set(writer, "id", ids);

  await eraseQuotations(writer, tombstones, own);
  await eraseCopies(writer, tombstones, own);
  await eraseTelemetry(writer, tombstones, ids);
  const orphans = await eraseReports(writer, own);
  // The session's own row goes last, as it is what a second attempt looks for.
  for (const table of tablesWith("sessionId")) if (table !== sessions) await writer.remove(table, own);
  await eraseSessions(writer, tombstones, orphans);
  await writer.remove(sessions, own);
}

/** A fork's copy of a block would show as soon as the original had gone. */
async function eraseCopies(writer: Writer, tombstones: Tombstones, own: Sql): Promise<void> {
  const copied =
    sql`inherited AND message_id IN (SELECT message_id FROM ${messageBlocks} WHERE ${own} AND NOT inherited)`;
  const forks = await distinct(writer, SESSION_ID, messageBlocks, copied);
  await tombstones.set(writer, "fork", forks);
  if (forks.length > 0) await writer.remove(messageBlocks, copied);
}

async function eraseTelemetry(writer: Writer, tombstones: Tombstones, ids: string[]): Promise<void> {
  const [conversationId, traceId] = [raw("conversation_id"), raw("trace_id")];
  const [own, named] = [isIn(SESSION_ID, ids), isIn(conversationId, ids)];
  const traces = [
    ...await distinct(writer, traceId, otlpSpans, named),
    ...await distinct(writer, traceId, otlpLogs, named),
    ...await distinct(writer, traceId, callReports, own),
    ...await distinct(writer, traceId, tables.traceSessions, own),
  ];
  const inTraces = isIn(traceId, [...ids, ...traces]);
  // One trace may serve several sessions, and the others keep their part.
  const ofOthers = sql`conversation_id IS NOT NULL
    AND conversation_id IN (SELECT session_id FROM ${sessions} WHERE NOT ${own})`;
  const shared = await distinct(writer, traceId, otlpSpans, sql`${inTraces} AND ${ofOthers}`);
  await tombstones.set(writer, "id", new Set(traces).difference(new Set(shared)));
  for (const table of [otlpSpans, otlpLogs]) {
    // Looked up first, because GreptimeDB cannot delete by a subquery that stands under OR.
    const kept = isIn(conversationId, await distinct(writer, conversationId, table, sql`${inTraces} AND ${ofOthers}`));
    await writer.remove(table, sql`${named} OR (${inTraces} AND (conversation_id IS NULL OR NOT (${kept})))`);
  }
  await writer.remove(otlpPoints, named);
}

/**
 * Removes every report of the sessions' calls, wherever it is filed, and the stand-ins that would count in their place.
 *
 * @returns the sessions that were known by those stand-ins alone.
 */
async function eraseReports(writer: Writer, own: Sql): Promise<string[]> {
  const standIns = await writer.query<Report>(sql`
    SELECT * FROM ${callReports} WHERE stand_in > 0 AND NOT ${own}
      AND "scope" IN (SELECT "scope" FROM ${callReports} WHERE ${own})`);
  const covered = new Set(await coveredStandIns(writer, standIns));
  const call = raw("concat(agent_source, '/', call_id)");
  await writer.remove(callReports, sql`${call} IN (SELECT ${call} FROM ${countedCalls} WHERE ${own})`);
  await writer.remove(callReports, own);

  const bared = [...covered.difference(new Set(await coveredStandIns(writer, [...covered])))];
  if (bared.length === 0) return [];
  await writer.remove(callReports, callReports.withKeysOf(bared));
  const named = new Set(bared.map(({ sessionId }) => sessionId));
  return [...named.difference(new Set(await distinct(writer, SESSION_ID, sessions, isIn(SESSION_ID, named))))];
}
