import type { RecapEvent } from "../../perception/events.ts";
import { isIn, valueAtMax } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import type { SessionRow } from "../sessions.ts";
import { allOf, sql } from "../sql.ts";
import { messageBlocks, sessions, toolCalls } from "../tables.ts";

const MAX_PROJECTS = 200;
const MAX_FILES = 20;
const ANSWER_CHARS = 600;

/** The latest session with a task in each project, or in the projects of `sessionIds`. Oldest first. */
export async function projectRecaps(reader: Reader, sessionIds?: readonly string[]): Promise<RecapEvent[]> {
  const touched = sessionIds &&
    sql`project_key IN (SELECT project_key FROM ${sessions} WHERE ${isIn(sql`session_id`, sessionIds)})`;
  const latest = await reader.query<Required<SessionRow>>(sql`
    SELECT * FROM (
      SELECT *, row_number() OVER (PARTITION BY project_key ORDER BY ended_at DESC, session_id) AS recency
      FROM ${sessions} WHERE ${allOf(sql`project_key IS NOT NULL AND title IS NOT NULL`, touched)}
    ) ranked WHERE recency = 1 ORDER BY ended_at DESC LIMIT ${MAX_PROJECTS}`);
  if (latest.length === 0) return [];

  const since = new Date(Math.min(...latest.map(({ ts }) => ts)));
  const inLatest = sql`ts >= ${since} AND ${isIn(sql`session_id`, latest.map(({ sessionId }) => sessionId))}`;
  const [answers, edits] = await Promise.all([
    reader.query<{ sessionId: string; answer: string }>(sql`
      SELECT session_id, ${valueAtMax(sql`left(content, ${ANSWER_CHARS})`, sql`ts`)} AS answer FROM ${messageBlocks}
      WHERE ${inLatest} AND message_type = 'assistant' AND author = 'model' AND agent_id IS NULL GROUP BY session_id`),
    reader.query<{ sessionId: string; filePath: string }>(sql`
      SELECT session_id, file_path, max(ts) AS last_at FROM ${toolCalls}
      WHERE ${inLatest} AND "action" = 'edit' AND outcome = 'ok' AND file_path IS NOT NULL
      GROUP BY session_id, file_path ORDER BY last_at DESC, file_path`),
  ]);

  const answerOf = new Map(answers.map(({ sessionId, answer }) => [sessionId, answer]));
  const editsOf = Map.groupBy(edits, ({ sessionId }) => sessionId);
  return latest.reverse().map(({ endedAt, agentSource, sessionId, project, projectKey, root, title }) => ({
    kind: "recap",
    ts: endedAt,
    agentSource: agentSource as RecapEvent["agentSource"],
    sessionId,
    project: { key: projectKey, name: project, root },
    title,
    lastAnswer: answerOf.get(sessionId),
    editedFiles: (editsOf.get(sessionId) ?? []).slice(0, MAX_FILES).map(({ filePath }) => filePath),
  }));
}
