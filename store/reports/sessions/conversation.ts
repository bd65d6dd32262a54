import { clipText } from "../../../shared/clip.ts";
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, type Sql, sql } from "../../sql.ts";
import type { RowOf } from "../../table.ts";
import { messageBlocks, toolCalls } from "../../tables.ts";
import { sessionRows } from "../session_rows.ts";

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

export type Block = Omit<RowOf<typeof messageBlocks>, "sessionId" | "agentSource" | "host">;
type Key = Pick<Block, "ts" | "messageId">;

export interface ConversationMessage extends Block {
  truncated: boolean;
  outcome?: string;
}

/** One page of a session's messages, oldest first, and how many there are on all pages. */
export async function conversation(
  reader: Reader,
  sessionId: string,
  page: ConversationPage,
): Promise<{ messages: ConversationMessage[]; total: number }> {
  const rows = chosen(reader, sessionId, page);
  async function readPage(): Promise<ConversationMessage[]> {
    const keys = await pageKeys(reader, sessionId, page);
    if (keys.length === 0) return [];
    const stretch = sql`ts BETWEEN ${new Date(keys[0]!.ts)} AND ${new Date(keys.at(-1)!.ts)}`;
    const blocks = await readBlocks(reader, sql`${rows} AND ${stretch}`, page.contentChars);
    return messagesOf(reader, sessionId, keys, blocks, page.contentChars);
  }
  const [messages, [counted]] = await Promise.all([
    readPage(),
    reader.query<{ total: number }>(sql`SELECT count(*) AS total FROM ${rows}`),
  ]);
  return { messages, total: counted!.total };
}

/** A page is found without its text, so that only the text of its own stretch of time is unpacked. Oldest first. */
export async function pageKeys(reader: Reader, sessionId: string, page: ConversationPage): Promise<Key[]> {
  const { offset, limit, fromEnd } = page;
  const way = fromEnd ? sql`DESC` : sql`ASC`;
  const keys = await reader.query<Key>(sql`
    SELECT ts, message_id FROM ${chosen(reader, sessionId, page)}
    ORDER BY ts ${way}, "position" ${way}, message_id ${way} LIMIT ${limit} OFFSET ${offset}`);
  return fromEnd ? keys.reverse() : keys;
}

/** Oldest first. Each has one character more than `contentChars` if there is more. */
export function readBlocks(reader: Reader, rows: Sql, contentChars = Infinity): Promise<Block[]> {
  const content = contentChars === Infinity ? sql`content` : sql`left(content, ${contentChars + 1})`;
  return reader.query(sql`
    SELECT ts, message_id, "position", message_type, author, ${content} AS content, agent_id, model, tool_name,
      tool_use_id, inherited
    FROM ${rows} ORDER BY ts, "position", message_id`);
}

/** Those of `blocks` that `keys` name, in that order, each with the outcome of its tool call. */
export async function messagesOf(
  reader: Reader,
  sessionId: string,
  keys: readonly Key[],
  blocks: readonly Block[],
  contentChars = Infinity,
): Promise<ConversationMessage[]> {
  const byId = new Map(blocks.map((block) => [block.messageId, block]));
  const named = keys.flatMap(({ messageId }) => byId.get(messageId) ?? []);
  const toolUseIds = named.flatMap(({ toolUseId }) => toolUseId ?? []);
  const calls = toolUseIds.length === 0 ? [] : await reader.query<{ toolUseId: string; outcome?: string }>(sql`
    SELECT tool_use_id, outcome FROM ${sessionRows(toolCalls, [sessionId], reader)}
      AND ${isIn(sql`tool_use_id`, toolUseIds)}`);
  const outcomes = new Map(calls.map(({ toolUseId, outcome }) => [toolUseId, outcome]));
  return named.map((block) => ({
    ...block,
    content: clipText(block.content, contentChars),
    truncated: block.content.length > contentChars,
    outcome: outcomes.get(block.toolUseId ?? ""),
  }));
}

function chosen(reader: Reader, sessionId: string, page: ConversationPage): Sql {
  const { messageTypes = [], authors = [], agentId } = page;
  const wanted = allOf(
    messageTypes.length > 0 && isIn(sql`message_type`, messageTypes),
    authors.length > 0 && isIn(sql`author`, authors),
    agentId === "" ? sql`agent_id IS NULL` : agentId && sql`agent_id = ${agentId}`,
  );
  return sql`${sessionRows(messageBlocks, [sessionId], reader)} AND ${wanted}`;
}
