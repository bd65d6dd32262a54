import { allOf, identifier, type Sql, sql } from "../sql.ts";
import { countedCalls, sessions } from "../tables.ts";

/** Narrows a report. An empty or absent field matches everything. */
export interface Filter {
  /** From `since`, up to but not including `until`. */
  since?: number;
  until?: number;
  agentSource?: string;
  /** A project's key, or its name. */
  project?: string;
  model?: string;
  host?: string;
  sessionId?: string;
}

/** Matches the calls that pass the filter. `alias` names their table in the statement. */
export function callsMatching(filter: Filter, alias: string): Sql {
  const { model } = filter;
  return allOf(
    rowsMatching({ ...filter, model: undefined }, alias),
    model && sql`${identifier(alias)}.model = ${model}`,
  );
}

/** Matches the rows of any table whose rows belong to sessions. A model picks the sessions that used it. */
export function rowsMatching(filter: Filter, alias: string): Sql {
  const { since, until, agentSource, project, model, host, sessionId } = filter;
  const row = identifier(alias);
  return allOf(
    since && sql`${row}.ts >= ${new Date(since)}`,
    until && sql`${row}.ts < ${new Date(until)}`,
    agentSource && sql`${row}.agent_source = ${agentSource}`,
    host && sql`${row}.host = ${host}`,
    sessionId && sql`${row}.session_id = ${sessionId}`,
    project && sql`${row}.session_id IN (SELECT session_id FROM ${sessions} WHERE ${inProject(project)})`,
    model && sql`${row}.session_id IN (SELECT session_id FROM ${countedCalls} WHERE model = ${model})`,
  );
}

/** Matches the sessions that were under way at some time in the filter's period. */
export function sessionsMatching(filter: Filter, alias: string): Sql {
  const { since } = filter;
  return allOf(
    rowsMatching({ ...filter, since: undefined }, alias),
    since && sql`${identifier(alias)}.ended_at >= ${new Date(since)}`,
  );
}

/** For a table that has the project's own columns. */
export function inProject(project: string): Sql {
  return sql`(project_key = ${project} OR project = ${project})`;
}
