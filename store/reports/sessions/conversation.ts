import { clipText } from "../../../shared/clip.ts";
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, type Sql, sql } from "../../sql.ts";
import type { RowOf } from "../../table.ts";
import { messageBlocks, toolCalls } from "../../tables.ts";

export interface ConversationPage {
  /** How many messages to skip: from the start, or with `fromEnd` from the end. */
  offset: number;
  limit: number;
  fromEnd?: boolean;
  contentChars?: number;
  messageTypes?: readonly string[];
  authors?: readonly string[];
  /** One subagent, or if empty the main thread. */
  agentId?: string;
}

export interface ConversationMessage extends Omit<RowOf<typeof messageBlocks>, "sessionId" | "agentSource" | "host"> {
  truncated: boolean;
  outcome?: string;
}

/** One page of a session's messages, oldest first, and how many there are on all pages. */
export async function conversation(
  reader: Reader,
  sessionId: string,
  page: ConversationPage,
): Promise<{ messages: ConversationMessage[]; total: number }> {
  const [messages, [counted]] = await Promise.all([
    readMessages(reader, sessionId, page),
    reader.query<{ total: number }>(
      sql`SELECT count(*) AS total FROM ${messageBlocks} WHERE ${chosen(sessionId, page)}`,
    ),
  ]);
  const calls = await reader.query<{ toolUseId: string; outcome?: string }>(sql`
    SELECT tool_use_id, outcome FROM ${toolCalls}
    WHERE session_id = ${sessionId} AND ${isIn(sql`tool_use_id`, messages.flatMap((one) => one.toolUseId ?? []))}`);
  const outcomes = new Map(calls.map(({ toolUseId, outcome }) => [toolUseId, outcome]));
  for (const message of messages) message.outcome = outcomes.get(message.toolUseId ?? "");
  return { messages, total: counted!.total };
}

/** The page is found without its text, so that only the text of its own stretch of time is unpacked. */
async function readMessages(
  reader: Reader,
  sessionId: string,
  page: ConversationPage,
): Promise<ConversationMessage[]> {
  const { offset, limit, fromEnd, contentChars = Infinity } = page;
  const way = fromEnd ? sql`DESC` : sql`ASC`;
  const keys = await reader.query<{ ts: number; messageId: string }>(sql`
    SELECT ts, message_id FROM ${messageBlocks} WHERE ${chosen(sessionId, page)}
    ORDER BY ts ${way}, "position" ${way}, message_id ${way} LIMIT ${limit} OFFSET ${offset}`);
  if (keys.length === 0) return [];
  if (fromEnd) keys.reverse();

  const content = contentChars === Infinity ? sql`content` : sql`left(content, ${contentChars + 1})`;
  const rows = await reader.query<ConversationMessage>(sql`
    SELECT ts, message_id, "position", message_type, author, ${content} AS content, agent_id, model, tool_name,
      tool_use_id, inherited
    FROM ${messageBlocks}
    WHERE ${chosen(sessionId, page)} AND ts BETWEEN ${new Date(keys[0]!.ts)} AND ${new Date(keys.at(-1)!.ts)}`);
  const byId = new Map(rows.map((row) => [row.messageId, row]));
  return keys.flatMap(({ messageId }) => byId.get(messageId) ?? []).map((row) => ({
    ...row,
    content: clipText(row.content, contentChars),
    truncated: row.content.length > contentChars,
  }));
}

function chosen(sessionId: string, { messageTypes = [], authors = [], agentId }: ConversationPage): Sql {
  return allOf(
    sql`session_id = ${sessionId}`,
    messageTypes.length > 0 && isIn(sql`message_type`, messageTypes),
    authors.length > 0 && isIn(sql`author`, authors),
    agentId === "" ? sql`agent_id IS NULL` : agentId && sql`agent_id = ${agentId}`,
  );
}
