/** What search and its index read from the store. */
import { epochMs, isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { originalBlocks } from "../published/messages.ts";
import { atTimes } from "../reports/at_times.ts";
import { type Sql, sql } from "../sql.ts";
import { messageBlocks } from "../tables.ts";
import type { MessageKey } from "./search_index.ts";

/** Keeps the sum of a session's times a safe integer. */
export const CHECKSUM_MODULUS = 1_000_003;

export interface DescribedKey extends MessageKey {
  messageType: string;
  author: string;
}

export interface Message extends DescribedKey {
  content: string;
  toolName?: string;
  agentId?: string;
}

/** Differs whenever a session gains or loses a message. */
export interface Fingerprint {
  sessionId: string;
  messages: number;
  checksum: number;
}

/** tma1's own words are left out, or each search would find the one before. */
export const searchable = sql`(SELECT * FROM ${originalBlocks} blocks WHERE author <> 'tma1')`;

export function identityOf({ sessionId, messageId, ts }: MessageKey): string {
  return `${sessionId}\0${messageId}\0${Math.round(ts)}`;
}

/** The most recent first, which is about the order in which they are stored. */
export function fingerprints(reader: Reader): Promise<Fingerprint[]> {
  return reader.query(sql`
    SELECT session_id, count(*) AS messages, sum(${epochMs(sql`ts`)} % ${CHECKSUM_MODULUS}) AS checksum
    FROM ${searchable} m GROUP BY session_id ORDER BY max(ts) DESC`);
}

/** The messages that pass `where`, which knows them as `m`. Newest first. */
export function messageKeys(reader: Reader, where: Sql): Promise<DescribedKey[]> {
  return reader.query(sql`
    SELECT session_id, message_id, ts, message_type, author FROM ${searchable} m WHERE ${where} ORDER BY ts DESC`);
}

export function inSessions(sessionIds: readonly string[]): Sql {
  // Unlike IN, the first is tried on each row before its text is unpacked.
  return sql`strpos(${[...new Set(sessionIds)].join()}, session_id) > 0 AND ${isIn(sql`session_id`, sessionIds)}`;
}

/** In the order of `keys`, without any that are no longer stored. */
export async function loadMessages(reader: Reader, keys: readonly MessageKey[]): Promise<Message[]> {
  if (keys.length === 0) return [];
  const rows = await reader.query<Message>(sql`
    SELECT session_id, message_id, ts, message_type, author, content, tool_name, agent_id FROM ${messageBlocks}
    WHERE ${inSessions(keys.map(({ sessionId }) => sessionId))} AND ${atTimes(keys.map(({ ts }) => ts))}`);
  const byIdentity = new Map(rows.map((row) => [identityOf(row), row]));
  return keys.flatMap((key) => byIdentity.get(identityOf(key)) ?? []);
}
