import { clipText } from "../../../shared/clip.ts";
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { messageBlocks } from "../../tables.ts";
import { chosenEntries, ENTRY_ORDER, type EntryChoice, type EntryRow } from "./entry_rows.ts";
import { type ToolStep, toolSteps } from "./steps.ts";

const PAGE_CHARS = 6000;

export interface EntryPage extends EntryChoice {
  offset: number;
  limit: number;
  whole?: boolean;
  find?: { toolUseId?: string; messageId?: string; at?: number };
}

export interface Entry extends Omit<EntryRow, "note"> {
  content: string;
  truncated: boolean;
  tool?: ToolStep;
  result?: string;
  inherited?: boolean;
}

interface Text {
  ts: number;
  messageId: string;
  toolUseId?: string;
  content: string;
  inherited: boolean;
}

/** One page of a session's conversation, each tool call with its result, and advice and compactions in their places. */
export async function replayEntries(
  reader: Reader,
  sessionId: string,
  page: EntryPage,
): Promise<{ entries: Entry[]; total: number; found?: number }> {
  const chosen = await chosenEntries(sessionId, page, reader);
  const [entries, [counted], found] = await Promise.all([
    page.limit === 0 ? [] : readEntries(reader, sessionId, chosen, page),
    reader.query<{ total: number }>(sql`SELECT count(*) AS total FROM ${chosen}`),
    page.find && offsetOf(reader, sessionId, chosen, page.find),
  ]);
  return { entries, total: counted!.total, found };
}

async function readEntries(reader: Reader, sessionId: string, chosen: Sql, page: EntryPage): Promise<Entry[]> {
  const rows = await reader.query<EntryRow>(sql`
    SELECT ts, id, kind, agent_id, tool_use_id, label, note FROM ${chosen}
    ORDER BY ${ENTRY_ORDER} LIMIT ${page.limit} OFFSET ${page.offset}`);
  if (rows.length === 0) return [];
  const ofTools = isIn(sql`tool_use_id`, rows.flatMap(({ toolUseId }) => toolUseId ?? []));
  const [tools, results] = await Promise.all([
    toolSteps(reader, sessionId, ofTools),
    reader.query<Pick<Text, "ts" | "messageId" | "toolUseId">>(sql`
      SELECT ts, message_id, tool_use_id FROM ${messageBlocks}
      WHERE session_id = ${sessionId} AND message_type = 'tool_result' AND ${ofTools} ORDER BY ts, "position"`),
  ]);

  // Bounded in time, so that only the text of this stretch is unpacked.
  const times = [...rows, ...results].map(({ ts }) => ts);
  const chars = page.whole ? Infinity : PAGE_CHARS;
  const texts = await reader.query<Text>(sql`
    SELECT message_id, ${page.whole ? sql`content` : sql`left(content, ${chars + 1})`} AS content, inherited
    FROM ${messageBlocks}
    WHERE session_id = ${sessionId} AND ts BETWEEN ${new Date(Math.min(...times))} AND ${new Date(Math.max(...times))}
      AND ${isIn(sql`message_id`, [...rows.map(({ id }) => id), ...results.map(({ messageId }) => messageId)])}`);
  const textOf = new Map(texts.map((text) => [text.messageId, text]));
  const resultsOf = Map.groupBy(results, ({ toolUseId }) => toolUseId);

  return rows.map(({ note, ...row }) => {
    const content = note ?? textOf.get(row.id)?.content ?? "";
    const result = resultsOf.get(row.toolUseId)?.map(({ messageId }) => textOf.get(messageId)?.content).join("\n");
    return {
      ...row,
      content: clipText(content, chars),
      result: result && clipText(result, chars),
      truncated: Math.max(content.length, result?.length ?? 0) > chars,
      tool: tools.find(({ toolUseId }) => toolUseId === row.toolUseId),
      inherited: textOf.get(row.id)?.inherited,
    };
  });
}

/** A time means the advice given just then, or else the first entry since, or else the last. */
async function offsetOf(
  reader: Reader,
  sessionId: string,
  chosen: Sql,
  { toolUseId = "", messageId = "", at = 0 }: NonNullable<EntryPage["find"]>,
): Promise<number | undefined> {
  // A result is shown with its call.
  const [message] = !messageId ? [] : await reader.query<{ toolUseId?: string }>(sql`
    SELECT tool_use_id FROM ${messageBlocks} WHERE session_id = ${sessionId} AND message_id = ${messageId}`);
  const first = (condition: Sql): Sql => sql`min(CASE WHEN ${condition} THEN nth END)`;
  const time = new Date(at);
  const byTime = sql`, ${first(sql`ts = ${time} AND kind = 'advice'`)}, ${first(sql`ts >= ${time}`)}, max(nth)`;
  const [found] = await reader.query<{ nth?: number }>(sql`
    SELECT coalesce(${first(sql`tool_use_id = ${toolUseId || message?.toolUseId || ""}`)},
      ${first(sql`id = ${messageId}`)} ${at ? byTime : sql``}) AS nth
    FROM (SELECT ts, id, kind, tool_use_id, row_number() OVER (ORDER BY ${ENTRY_ORDER}) AS nth FROM ${chosen}) numbered`);
  return found?.nth && found.nth - 1;
}
