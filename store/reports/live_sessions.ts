import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { activity, countedCalls, sessions } from "../tables.ts";
import { type Filter, sessionsMatching } from "./filter.ts";
import { sessionRows } from "./session_rows.ts";
import { usageOf, type UsageSums, usageSums } from "./usage_sums.ts";

const MAX_LISTED = 50;
const QUIET_MS = 10 * 60_000;
/** An agent or a subagent may still write to its transcript just after it has said goodbye. */
export const LAST_WORDS_MS = 5000;

export interface LiveSession {
  sessionId: string;
  agentSource: string;
  title?: string;
  project?: string;
  startedAt: number;
  lastActivityAt: number;
  costUsd?: number;
}

/** The sessions that did something lately and have not ended, most recent first. The filter's period is ignored. */
export async function liveSessions(reader: Reader, filter: Filter, now: number): Promise<LiveSession[]> {
  const since = now - QUIET_MS;
  const recent = await reader.query<LiveSession & { closedAt?: number }>(sql`
    SELECT s.session_id, agent_source, title, project, s.ts AS started_at, ended_at AS last_activity_at, closed_at
    FROM ${sessions} s LEFT JOIN (
      SELECT session_id, max(ts) AS closed_at FROM ${activity}
      WHERE event_type = 'SessionEnd' AND ts >= ${new Date(since - LAST_WORDS_MS)} GROUP BY session_id
    ) e ON e.session_id = s.session_id
    WHERE ${sessionsMatching({ ...filter, since, until: undefined }, "s")} ORDER BY ended_at DESC`);
  const live = recent.filter(({ closedAt = 0, lastActivityAt }) => lastActivityAt > closedAt + LAST_WORDS_MS)
    .slice(0, MAX_LISTED);

  const sums = await reader.query<UsageSums & { id: string }>(sql`
    SELECT session_id AS id, ${usageSums}
    FROM ${sessionRows(countedCalls, live.map(({ sessionId }) => sessionId), reader)} GROUP BY session_id`);
  const costs = new Map(sums.map((row) => [row.id, usageOf(row).costUsd]));
  return live.map((session) => ({ ...session, costUsd: costs.get(session.sessionId) }));
}
