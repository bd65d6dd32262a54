import { epochMs, percentile } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { countedCalls, sessions, toolCalls } from "../../tables.ts";
import { type Filter, sessionsMatching } from "../filter.ts";

export interface SessionCounts {
  sessions: number;
  medianDurationMs?: number;
  toolCalls: number;
  subagents: number;
}

/** Of the whole of each session that was under way in the filter's period, as the list shows them. */
export async function sessionCounts(reader: Reader, filter: Filter): Promise<SessionCounts> {
  const chosen = sql`${sessions} s WHERE ${sessionsMatching(filter, "s")}`;
  const theirs = sql`session_id IN (SELECT s.session_id FROM ${chosen})`;
  const length = sql`${epochMs(sql`s.ended_at`)} - ${epochMs(sql`s.ts`)}`;
  const parts = await Promise.all([
    sql`SELECT count(*) AS sessions, ${percentile(length, 0.5)} AS median_duration_ms FROM ${chosen}`,
    sql`SELECT count(*) AS tool_calls FROM ${toolCalls} WHERE ${theirs}`,
    sql`SELECT count(*) AS subagents FROM (
      SELECT session_id, agent_id FROM ${countedCalls} WHERE agent_id IS NOT NULL
      UNION SELECT session_id, agent_id FROM ${toolCalls} WHERE agent_id IS NOT NULL) threads WHERE ${theirs}`,
  ].map((statement) => reader.query<Partial<SessionCounts>>(statement)));
  return Object.assign({}, ...parts.flat());
}
