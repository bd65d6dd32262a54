/** What happened in the projects, beside the agents' sessions. */
import { clipText } from "../../../shared/clip.ts";
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, type Sql, sql } from "../../sql.ts";
import { buildEvents, externalChanges } from "../../tables.ts";
import { type Filter, inProject, rowsMatching } from "../filter.ts";

const ERROR_CHARS = 300;

interface Step {
  runId: string;
  position: number;
}

export interface FinishedBuild extends Step {
  ts: number;
  project: string;
  command: string;
  exitCode?: number;
  durationMs?: number;
  error?: string;
}

export interface OutsideChange {
  ts: number;
  project: string;
  changeType: string;
  subject: string;
}

/** Newest first. A watcher finishes once for each rebuild. */
export async function finishedBuilds(reader: Reader, filter: Filter, limit: number): Promise<FinishedBuild[]> {
  const builds = await reader.query<FinishedBuild>(sql`
    SELECT ts, run_id, "position", project, command, exit_code, duration_ms FROM ${buildEvents} r
    WHERE event_type = 'completed' AND ${inPeriodAndProject(filter)} ORDER BY ts DESC, event_id LIMIT ${limit}`);
  const failed = builds.filter(({ exitCode }) => exitCode).map(({ runId }) => runId);
  // An error is the first of its round if the step before it, among errors and ends, is no error.
  const firstErrors = await reader.query<Step & { message?: string }>(sql`
    SELECT run_id, "position", message FROM (
      SELECT run_id, "position", message, event_type,
        lag(event_type) OVER (PARTITION BY run_id ORDER BY "position") AS earlier
      FROM ${buildEvents} WHERE ${isIn(sql`run_id`, failed)} AND (severity = 'error' OR event_type = 'completed')
    ) steps WHERE event_type = 'output' AND coalesce(earlier, '') <> 'output' ORDER BY "position" DESC`);
  const ofRun = Map.groupBy(firstErrors, ({ runId }) => runId);
  return builds.map((build) => {
    const first = build.exitCode
      ? ofRun.get(build.runId)?.find(({ position }) => position < build.position)
      : undefined;
    return { ...build, error: first?.message && clipText(first.message.trim(), ERROR_CHARS) };
  });
}

/** The changes that no agent is known to have made, newest first. */
export async function outsideChanges(reader: Reader, filter: Filter, limit: number): Promise<OutsideChange[]> {
  const changes = await reader.query<OutsideChange & { root: string }>(sql`
    SELECT ts, project, root, change_type, coalesce(file_path, git_message, git_sha, '') AS subject
    FROM ${externalChanges} r WHERE attribution <> 'agent' AND ${inPeriodAndProject(filter)}
    ORDER BY ts DESC, event_id LIMIT ${limit}`);
  return changes.map(({ root, subject, ...change }) => ({
    ...change,
    subject: subject.startsWith(root) ? subject.slice(root.length + 1) : subject,
  }));
}

function inPeriodAndProject({ since, until, host, project }: Filter): Sql {
  return allOf(rowsMatching({ since, until, host }, "r"), project && inProject(project));
}
