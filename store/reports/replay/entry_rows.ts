/** Everything that a session's conversation shows, as one list without the messages' text. */
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, anyOf, join, type Sql, sql } from "../../sql.ts";
import { activity, advice, countedCalls, messageBlocks, toolCalls } from "../../tables.ts";
import { compactions, messageKind } from "./steps.ts";

export interface EntryChoice {
  kinds?: readonly string[];
  /** Only failed requests, and tool calls that did not succeed. */
  failures?: boolean;
  /** One subagent, or if empty the main thread. */
  agentId?: string;
  text?: string;
}

export interface EntryRow {
  ts: number;
  id: string;
  kind: string;
  agentId?: string;
  toolUseId?: string;
  label?: string;
  /** The text of what is not a message. */
  note?: string;
}

/** How long before tma1's own record of its advice the agent's copy may be dated. */
const COPY_LEEWAY_MS = 60_000;
const NONE = sql`CAST(NULL AS TEXT)`;
/** What is not a message comes after the messages of its millisecond. */
const LAST = sql`9007199254740991`;

export const ENTRY_ORDER = sql`ts, place, id`;

/** @returns what follows FROM to select the chosen `EntryRow`s. */
export async function chosenEntries(sessionId: string, choice: EntryChoice, reader: Reader): Promise<Sql> {
  const { kinds = [], failures, agentId, text } = choice;
  const own = sql`session_id = ${sessionId}`;
  const [parts, holdsText] = await Promise.all([entryParts(reader, sessionId), text && holding(reader, own, text)]);
  const chosen = allOf(
    kinds.length > 0 && isIn(sql`kind`, kinds),
    failures && sql`kind = 'error' OR kind = 'tool' AND outcome <> 'ok'`,
    agentId === "" ? sql`agent_id IS NULL` : agentId && sql`agent_id = ${agentId}`,
    holdsText,
  );
  const outcomes = sql`LEFT JOIN (SELECT tool_use_id AS used, outcome FROM ${toolCalls} WHERE ${own}) t
    ON t.used = e.tool_use_id`;
  return sql`(${join(parts, " UNION ALL ")}) e ${failures ? outcomes : sql``} WHERE ${chosen}`;
}

async function entryParts(reader: Reader, sessionId: string): Promise<Sql[]> {
  const own = sql`session_id = ${sessionId}`;
  const [compacted, [advised], [written]] = await Promise.all([
    compactions(reader, sessionId),
    reader.query<{ since?: number }>(sql`SELECT min(ts) AS since FROM ${advice} WHERE ${own}`),
    reader.query(sql`SELECT ts FROM ${messageBlocks} WHERE ${own} LIMIT 1`),
  ]);
  const shown = allOf(
    own,
    sql`message_type <> 'tool_result' OR tool_use_id IS NULL`,
    advised?.since &&
      sql`author <> 'tma1' OR message_type <> 'user' OR ts < ${new Date(advised.since - COPY_LEEWAY_MS)}`,
  );
  const part = (id: Sql, kind: Sql, { toolUseId = NONE, label = NONE, note = NONE, place = LAST }): Sql =>
    sql`SELECT ts, ${place} AS place, ${id} AS id, ${kind} AS kind, agent_id, ${toolUseId} AS tool_use_id,
      ${label} AS label, ${note} AS note`;
  const [toolUseId, eventId] = [sql`tool_use_id`, sql`event_id`];
  const message = { toolUseId, label: sql`coalesce(tool_name, model)`, place: sql`"position"` };
  const spoken =
    sql`CASE WHEN event_type = 'Stop' THEN 'answer' WHEN "trigger" = 'system' THEN 'system' ELSE 'prompt' END`;
  return [
    sql`${part(sql`message_id`, messageKind, message)} FROM ${messageBlocks} WHERE ${shown}`,
    sql`${part(toolUseId, sql`'tool'`, { toolUseId, label: sql`tool_name`, note: sql`coalesce(command, '')` })}
      FROM ${toolCalls} WHERE ${own} AND tool_use_id NOT IN (
        SELECT tool_use_id FROM ${messageBlocks} WHERE ${own} AND message_type = 'tool_use' AND tool_use_id IS NOT NULL)`,
    sql`${part(sql`advice_id`, sql`'advice'`, { label: sql`channel`, note: sql`"text"` })} FROM ${advice} WHERE ${own}`,
    sql`${part(sql`call_id`, sql`'error'`, { label: sql`model`, note: sql`"error"` })}
      FROM ${countedCalls} WHERE "error" IS NOT NULL AND ${own}`,
    ...compacted.length === 0 ? [] : [
      sql`${part(eventId, sql`'compaction'`, { label: sql`"trigger"`, note: sql`''` })}
        FROM ${activity} WHERE ${own} AND ${isIn(eventId, compacted.map(({ id }) => id))}`,
    ],
    // Of a session that keeps no transcript, the hooks still tell what was asked and answered.
    ...written ? [] : [
      sql`${part(eventId, spoken, { note: sql`"message"` })}
        FROM ${activity} WHERE ${own} AND event_type IN ('UserPromptSubmit', 'Stop') AND "message" IS NOT NULL`,
    ],
  ];
}

async function holding(reader: Reader, own: Sql, text: string): Promise<Sql> {
  const holds = (column: Sql, sought = text): Sql => sql`strpos(lower(${column}), lower(${sought})) > 0`;
  const content = sql`content`;
  const found = await reader.query<{ messageId: string; toolUseId?: string }>(sql`
    SELECT message_id, tool_use_id FROM ${messageBlocks}
    WHERE ${own} AND (${holds(content)} OR message_type = 'tool_use' AND ${
    holds(content, JSON.stringify(text).slice(1, -1))
  })`);
  return anyOf([
    isIn(sql`id`, found.map(({ messageId }) => messageId)),
    isIn(sql`tool_use_id`, found.flatMap(({ toolUseId }) => toolUseId ?? [])),
    holds(sql`note`),
    sql`kind = 'tool' AND ${holds(sql`label`)}`,
  ]);
}
