import { epochMs } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, type Sql, sql } from "../../sql.ts";
import { countedCalls, sessions, toolCalls } from "../../tables.ts";
import { inScope, type Scope, selectHeads, type SessionHead } from "./heads.ts";
import { type SessionTotals, sessionTotals } from "./totals.ts";

function byTotal(total: Sql, table: Sql): { join: Sql; by: Sql } {
  return {
    join: sql`LEFT JOIN (SELECT session_id, ${total} AS total FROM ${table} GROUP BY session_id) t
      ON t.session_id = s.session_id`,
    by: sql`coalesce(t.total, 0)`,
  };
}

const ORDERS = {
  recent: { by: sql`s.ended_at` },
  started: { by: sql`s.ts` },
  duration: { by: sql`${epochMs(sql`s.ended_at`)} - ${epochMs(sql`s.ts`)}` },
  cost: byTotal(sql`sum(cost_usd)`, countedCalls),
  tool_calls: byTotal(sql`count(*)`, toolCalls),
};

export type SessionOrder = keyof typeof ORDERS;
export const SESSION_ORDERS = Object.keys(ORDERS) as SessionOrder[];

export interface SessionPage {
  order: SessionOrder;
  offset: number;
  limit: number;
  exceptSessionId?: string;
  /** Leaves out the sessions in which nothing was asked or done. */
  skipEmpty?: boolean;
  /** Keeps only so many of each agent's sessions: its most recent ones. */
  limitPerAgent?: number;
}

export interface SessionList {
  sessions: { head: SessionHead; totals: SessionTotals }[];
  /** On all pages together. */
  total: number;
}

export async function listSessions(reader: Reader, scope: Scope, page: SessionPage): Promise<SessionList> {
  const { order, offset, limit, exceptSessionId, skipEmpty, limitPerAgent } = page;
  const { join = sql``, by }: { join?: Sql; by: Sql } = ORDERS[order];
  const chosen = allOf(
    inScope(scope),
    exceptSessionId && sql`s.session_id <> ${exceptSessionId}`,
    skipEmpty && sql`s.title IS NOT NULL OR s.session_id IN (
      SELECT session_id FROM ${toolCalls} WHERE session_id IN (SELECT session_id FROM ${sessions} WHERE title IS NULL))`,
  );
  const where = !limitPerAgent ? chosen : sql`s.session_id IN (
    SELECT session_id FROM (
      SELECT s.session_id,
        row_number() OVER (PARTITION BY s.agent_source ORDER BY s.ended_at DESC, s.session_id) AS recency
      FROM (SELECT s.session_id, s.agent_source, s.ended_at FROM ${sessions} s WHERE ${chosen}) s
    ) ranked WHERE recency <= ${limitPerAgent})`;
  const heads = await reader.query<SessionHead>(sql`
    ${selectHeads} ${join} WHERE ${where} ORDER BY ${by} DESC, s.session_id LIMIT ${limit} OFFSET ${offset}`);
  const [totalsOf, [counted]] = await Promise.all([
    sessionTotals(reader, heads.map(({ sessionId }) => sessionId)),
    offset === 0 && heads.length < limit
      ? [{ total: heads.length }]
      : reader.query<{ total: number }>(sql`SELECT count(*) AS total FROM ${sessions} s WHERE ${where}`),
  ]);
  return { sessions: heads.map((head) => ({ head, totals: totalsOf(head.sessionId) })), total: counted!.total };
}
