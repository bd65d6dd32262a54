/** A span that names a conversation ends after its children, so they may be stored before their session is known. */
import type { Event } from "../perception/events.ts";
import { isIn } from "./dialect.ts";
import type { Writer } from "./engine.ts";
import { mergePrompts, mergeSignals } from "./extracts.ts";
import { compare, filledFrom, mergeRows } from "./merge_rows.ts";
import { mergeSessions } from "./sessions.ts";
import { sql } from "./sql.ts";
import type { Fields, Row, RowOf, Table } from "./table.ts";
import { messageBlocks, securitySignals, sessions, toolCalls, traceSessions, typedPrompts } from "./tables.ts";
import { mergeToolCalls, toolKeyOf } from "./tool_calls.ts";

const TRACE_ID = /^[\da-f]{32}$/;

type Block = RowOf<typeof messageBlocks>;
export type Rehome = <Item extends { sessionId?: string }>(item: Item) => Item;

/**
 * Records the sessions that `events` name for traces, and moves there what is filed under those traces' ids.
 * A trace keeps the first session that it is given.
 *
 * @returns what does the same for anything that is still to be written.
 */
export async function placeTraces(
  writer: Writer,
  events: readonly Event[],
  traceIds: readonly string[],
): Promise<Rehome> {
  const told = events.filter((event) => event.kind === "trace");
  const filedUnder = new Set(events.map((event) => "sessionId" in event && event.sessionId || ""));
  const named = new Set([...traceIds, ...filedUnder.values().filter((id) => TRACE_ID.test(id))]);
  const asked = await writer.perhapsHeld(traceSessions, "traceId", [...named]);
  const stored = asked.length === 0 ? [] : await writer.query<RowOf<typeof traceSessions>>(
    sql`SELECT * FROM ${traceSessions} WHERE ${isIn(sql`trace_id`, asked)}`,
  );
  const known = new Map(stored.map(({ traceId, sessionId }) => [traceId, sessionId]));
  const fresh = told.filter(({ traceId, sessionId }) =>
    traceId !== sessionId && known.size < known.set(traceId, known.get(traceId) ?? sessionId).size
  );
  const rehome: Rehome = (item) => {
    const sessionId = known.get(item.sessionId ?? "");
    return sessionId === undefined ? item : { ...item, sessionId };
  };
  if (fresh.length === 0) return rehome;

  const move = async <F extends Fields>(
    table: Table<F>,
    moved: (row: Row<F>) => Row<F>,
    merge: (a: Row<F>, b: Row<F>) => Row<F>,
  ): Promise<void> => {
    const left = await writer.perhapsHeld(table, "sessionId", fresh.map(({ traceId }) => traceId));
    if (left.length === 0) return;
    const rows = await writer.query<Row<F>>(sql`SELECT * FROM ${table} WHERE ${isIn(sql`session_id`, left)}`);
    await mergeRows(writer, table, rows.map(moved), merge, rows);
  };
  await move(messageBlocks, rehome, mergeBlocks);
  await move(typedPrompts, rehome, mergePrompts);
  await move(securitySignals, rehome, mergeSignals);
  await move(sessions, rehome, mergeSessions);
  await move(
    toolCalls,
    (row) => ({ ...rehome(row), toolKey: toolKeyOf(known.get(row.sessionId)!, row.toolUseId) }),
    mergeToolCalls,
  );
  await writer.append(traceSessions, fresh);
  return rehome;
}

/** One block from two tellings of it: the earlier, unless that has only its name. */
export function mergeBlocks(a: Block, b: Block): Block {
  const bare = ({ content }: Block): number => Number(content === "" || content === "{}");
  const order = bare(a) - bare(b) || a.ts - b.ts || b.position - a.position || compare(a.content, b.content);
  return order <= 0 ? filledFrom(a, b) : filledFrom(b, a);
}
