import type { TraceEvent } from "../../perception/events.ts";
import { countCalls } from "../calls/count.ts";
import type { Report } from "../calls/merge.ts";
import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { mergeRows } from "../merge_rows.ts";
import { mergeSessions, type SessionRow } from "../sessions.ts";
import { sql } from "../sql.ts";
import type { RowOf, Table } from "../table.ts";
import * as tables from "../tables.ts";
import { mergeToolCalls, type ToolCallRow, toolKeyOf } from "../tool_calls.ts";
import { placeTraces } from "../trace_sessions.ts";
import type { WriteContext } from "../write_events.ts";
import { laterPart } from "./erase_before.ts";
import { followSessions, followTraces } from "./screen.ts";
import { LASTING, type Recorded, type Tombstone, type Tombstones } from "./tombstones.ts";

const { callReports, forgotten, messageBlocks, otlpSpans, sessions, toolCalls, traceSessions } = tables;
type Block = RowOf<typeof messageBlocks>;

/** Derived from other tables, or true of one machine only. */
const LEFT_OUT: readonly Table[] = [
  tables.countedCalls,
  tables.transcripts,
  tables.journal,
  tables.pricesApplied,
  tables.schemaVersion,
];

/** The tables that an export holds. Those that decide what becomes of other rows come first. */
export const PORTABLE_TABLES: readonly Table[] = [
  ...new Set([
    forgotten,
    sessions,
    traceSessions,
    otlpSpans,
    ...tables.TABLES.filter((one) => !LEFT_OUT.includes(one)),
  ]),
];

/** Merges another store's rows of one table into this store, as if their events had come here. */
export async function restoreRows(
  writer: Writer,
  tombstones: Tombstones,
  table: Table,
  rows: Recorded[],
  { host, price }: Omit<WriteContext, "traceIds">,
): Promise<void> {
  if (table === forgotten) {
    // Another machine's cut-off says nothing of what happened on this one.
    const binding = (rows as Tombstone[]).filter((row) =>
      row.host === host || LASTING.some((kind) => kind === row.kind)
    );
    return tombstones.adopt(writer, binding);
  }
  const kept = tombstones.coverNothing ? rows : await screened(writer, tombstones, table, rows);
  if (table === traceSessions) {
    const told = kept.map((row) => ({ ...row, kind: "trace" }) as TraceEvent);
    await placeTraces(writer, told, told.map(({ traceId }) => traceId));
    return;
  }

  const rehome = await placeTraces(writer, [], kept.flatMap(({ sessionId }) => sessionId ?? []));
  const traceIds = table === otlpSpans ? kept.map(({ traceId }) => traceId!) : [];
  const placed = table === callReports ? kept : kept.map(rehome);
  if (table === callReports) await countCalls(writer, placed as Report[], [], (call) => price(rehome(call)));
  else if (table === sessions) await mergeRows(writer, sessions, placed as SessionRow[], mergeSessions);
  else if (table === messageBlocks) await addBlocks(writer, placed as Block[]);
  else if (table === toolCalls) {
    const keyed = (placed as ToolCallRow[]).map((row) => ({
      ...row,
      toolKey: toolKeyOf(row.sessionId, row.toolUseId),
    }));
    await mergeRows(writer, toolCalls, keyed, mergeToolCalls);
  } else await writer.add(table, placed as RowOf<Table>[]);

  if (traceIds.length > 0) {
    const rehomeCall = await placeTraces(writer, [], traceIds);
    await countCalls(writer, [], traceIds, (call) => price(rehomeCall(call)));
  }
}

async function screened(writer: Writer, tombstones: Tombstones, table: Table, rows: Recorded[]): Promise<Recorded[]> {
  if (table !== sessions) {
    await followTraces(writer, tombstones, rows);
    return rows.filter((row) => !tombstones.covers(row));
  }
  await followSessions(writer, tombstones, rows as SessionRow[]);
  const { horizon } = tombstones;
  return (rows as SessionRow[]).filter(({ sessionId, endedAt }) =>
    endedAt >= horizon && !tombstones.has("id", sessionId)
  )
    .map((session) => laterPart(session, horizon));
}

/** Two stores may hold one block under two times, so the key alone decides. */
async function addBlocks(writer: Writer, blocks: Block[]): Promise<void> {
  const stored = await writer.query<object>(sql`
    SELECT session_id, message_id FROM ${messageBlocks}
    WHERE ${isIn(sql`message_id`, blocks.map(({ messageId }) => messageId))}`);
  const seen = new Set(stored.map((row) => messageBlocks.keyOf(row)));
  await writer.append(messageBlocks, blocks.filter((block) => seen.size < seen.add(messageBlocks.keyOf(block)).size));
}
