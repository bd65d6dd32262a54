import { MIN_ID_PREFIX } from "../../../shared/session_id.ts";
import type { Reader } from "../../engine.ts";
import { allOf, anyOf, type Sql, sql } from "../../sql.ts";
import { sessions, toolCalls } from "../../tables.ts";
import { type Filter, inProject, sessionsMatching } from "../filter.ts";

const MAX_CANDIDATES = 6;

/** Which session, where and when. */
export interface SessionHead {
  sessionId: string;
  agentSource: string;
  host: string;
  startedAt: number;
  lastActivityAt: number;
  title?: string;
  cwd?: string;
  project?: string;
  projectKey?: string;
  root?: string;
  gitBranch?: string;
  forkedFrom?: string;
}

export interface Scope extends Filter {
  /** An absolute path stands for that folder and all below it; a name, for such a project or folder. */
  place?: string;
}

/** Selects `SessionHead`s from the sessions, which the rest of the statement knows as `s`. */
export const selectHeads = sql`
  SELECT s.session_id, s.agent_source, s.host, s.ts AS started_at, s.ended_at AS last_activity_at, s.title, s.cwd,
    s.project, s.project_key, s.root, s.git_branch, s.forked_from
  FROM ${sessions} s`;

export function inScope(scope: Scope): Sql {
  return allOf(sessionsMatching(scope, "s"), scope.place && inPlace(scope.place));
}

function inPlace(place: string): Sql {
  const folder = sql`replace(s.cwd, ${"\\"}, '/') || '/'`;
  const path = place.replaceAll("\\", "/").replace(/\/*$/, "/");
  if (/^([a-z]:)?\//i.test(path)) return sql`starts_with(${folder}, ${path})`;
  return anyOf([inProject(place), sql`strpos(${folder}, ${`/${path}`}) > 0`]);
}

export async function sessionHead(reader: Reader, sessionId: string): Promise<SessionHead | undefined> {
  return (await reader.query<SessionHead>(sql`${selectHeads} WHERE s.session_id = ${sessionId}`))[0];
}

/** The sessions that `id` may mean. A whole id means one; an agent's own id lacks our prefix, such as `cp:`. */
export async function resolveSession(reader: Reader, id: string): Promise<SessionHead[]> {
  const exact = await sessionHead(reader, id);
  if (exact) return [exact];
  if (id.length < MIN_ID_PREFIX) return [];
  return reader.query<SessionHead>(sql`
    ${selectHeads} WHERE strpos(':' || lower(s.session_id), ${`:${id.toLowerCase()}`}) > 0
    ORDER BY s.ended_at DESC, s.session_id LIMIT ${MAX_CANDIDATES}`);
}

export function sessionsOfToolUse(reader: Reader, toolUseId: string): Promise<SessionHead[]> {
  return reader.query(sql`
    ${selectHeads} WHERE s.session_id IN (SELECT session_id FROM ${toolCalls} WHERE tool_use_id = ${toolUseId})
    ORDER BY s.ended_at DESC, s.session_id LIMIT ${MAX_CANDIDATES}`);
}
