import type { SessionEvent } from "../perception/events.ts";
import { isIn } from "./dialect.ts";
import type { Writer } from "./engine.ts";
import { compare } from "./merge_rows.ts";
import { sql } from "./sql.ts";
import type { RowOf } from "./table.ts";
import { countedCalls, messageBlocks, sessions } from "./tables.ts";

export type SessionRow = RowOf<typeof sessions>;

export function sessionPart(event: Omit<SessionEvent, "kind">, host: string): SessionRow {
  const { ts, agentSource, sessionId, cwd, project, title, gitBranch, forkedFrom } = event;
  return {
    ts,
    agentSource,
    sessionId,
    host,
    endedAt: ts,
    cwd,
    project: project?.name,
    projectKey: project?.key,
    root: project?.root,
    placedAt: cwd ? ts : undefined,
    title,
    titledAt: title ? ts : undefined,
    gitBranch,
    branchedAt: gitBranch ? ts : undefined,
    forkedFrom,
  };
}

/** A session keeps the place, the title and the branch that it had first. */
export function mergeSessions(a: SessionRow, b: SessionRow): SessionRow {
  const earliest = (time: "ts" | "placedAt" | "titledAt" | "branchedAt", tie: keyof SessionRow): SessionRow => {
    const [first, second] = [a[time] ?? Infinity, b[time] ?? Infinity];
    return first < second || (first === second && compare(String(a[tie]), String(b[tie])) <= 0) ? a : b;
  };
  const { ts, agentSource, sessionId, host } = earliest("ts", "agentSource");
  const { cwd, project, projectKey, root, placedAt } = earliest("placedAt", "cwd");
  const { title, titledAt } = earliest("titledAt", "title");
  const { gitBranch, branchedAt } = earliest("branchedAt", "gitBranch");
  return {
    ts,
    agentSource,
    sessionId,
    host,
    endedAt: Math.max(a.endedAt, b.endedAt),
    cwd,
    project,
    projectKey,
    root,
    placedAt,
    title,
    titledAt,
    gitBranch,
    branchedAt,
    forkedFrom: compare(a.forkedFrom, b.forkedFrom) > 0 ? a.forkedFrom : b.forkedFrom,
  };
}

/** Removes those of the sessions that were known only by calls which are now withdrawn. */
export async function dropEmptySessions(writer: Writer, sessionIds: readonly string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  const named = isIn(sql`session_id`, sessionIds);
  const kept = await writer.query<{ sessionId: string }>(sql`
    SELECT session_id FROM ${sessions} WHERE ${named} AND (cwd IS NOT NULL OR title IS NOT NULL)
    UNION SELECT session_id FROM ${countedCalls} WHERE ${named}
    UNION SELECT session_id FROM ${messageBlocks} WHERE ${named}`);
  const empty = new Set(sessionIds).difference(new Set(kept.map(({ sessionId }) => sessionId)));
  if (empty.size > 0) await writer.remove(sessions, isIn(sql`session_id`, empty));
}
