import { isIn, valueAtMax } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { compare } from "../../merge_rows.ts";
import { sql } from "../../sql.ts";
import { toolCalls } from "../../tables.ts";
import { sessionRows } from "../session_rows.ts";

const MAX_LISTED = 100;

interface ChangedFile {
  path: string;
  edits: number;
  lastEditedAt: number;
}

export interface ToolWork {
  tools: { name: string; count: number }[];
  filesChanged: ChangedFile[];
  filesChangedCount: number;
  recentFiles: string[];
}

interface FailedCommand {
  command: string;
  failures: number;
  ts: number;
  exitCode?: number;
  error?: string;
  passedLater: boolean;
}

export interface Failures {
  failedCommands: FailedCommand[];
  failedCommandsCount: number;
}

/** Which tools a session used, and which files they read and changed. */
export async function toolWork(reader: Reader, sessionId: string): Promise<ToolWork> {
  type Group = { toolName?: string; action?: string; paths?: string; outcome?: string; calls: number; latest: number };
  const groups = await reader.query<Group>(sql`
    SELECT tool_name, "action", paths, outcome, count(*) AS calls, max(ts) AS latest
    FROM ${sessionRows(toolCalls, [sessionId], reader)} GROUP BY tool_name, "action", paths, outcome`);
  const counts = new Map<string, number>();
  const recent = new Set<string>();
  const changed = new Map<string, ChangedFile>();
  groups.sort((a, b) => b.latest - a.latest || compare(a.paths, b.paths));
  for (const { toolName, action, paths = "[]", outcome, calls, latest } of groups) {
    if (toolName) counts.set(toolName, (counts.get(toolName) ?? 0) + calls);
    if (outcome !== "ok" || (action !== "read" && action !== "edit")) continue;
    for (const path of JSON.parse(paths) as string[]) {
      recent.add(path);
      if (action === "edit") changed.getOrInsert(path, { path, edits: 0, lastEditedAt: latest }).edits += calls;
    }
  }
  return {
    tools: [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || compare(a, b)).slice(0, MAX_LISTED)
      .map(([name, count]) => ({ name, count })),
    filesChanged: changed.values().take(MAX_LISTED).toArray(),
    filesChangedCount: changed.size,
    recentFiles: recent.values().take(MAX_LISTED).toArray(),
  };
}

export async function failures(reader: Reader, sessionId: string): Promise<Failures> {
  const commands = sql`${sessionRows(toolCalls, [sessionId], reader)} AND "action" = 'shell' AND command IS NOT NULL`;
  const failed = await reader.query<Omit<FailedCommand, "passedLater" | "ts"> & { latest: number }>(sql`
    SELECT command, count(*) AS failures, max(ts) AS latest, ${valueAtMax(sql`exit_code`, sql`ts`)} AS exit_code,
      ${valueAtMax(sql`error_summary`, sql`ts`)} AS "error"
    FROM ${commands} AND outcome = 'failed' GROUP BY command`);
  const listed = failed.sort((a, b) => b.latest - a.latest || compare(a.command, b.command)).slice(0, MAX_LISTED);
  const passes = listed.length === 0 ? [] : await reader.query<{ command: string; latest: number }>(sql`
    SELECT command, max(ts) AS latest FROM ${commands} AND outcome = 'ok' AND ts > ${new Date(listed.at(-1)!.latest)}
      AND ${isIn(sql`command`, listed.map(({ command }) => command))} GROUP BY command`);
  const passedAt = new Map(passes.map(({ command, latest }) => [command, latest]));
  return {
    failedCommands: listed.map(({ latest: ts, ...failure }) => (
      { ...failure, ts, passedLater: (passedAt.get(failure.command) ?? 0) > ts }
    )),
    failedCommandsCount: failed.length,
  };
}
