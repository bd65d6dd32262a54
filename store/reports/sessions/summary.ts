import { valueAtMax } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { toolCalls } from "../../tables.ts";
import type { ToolCallRow } from "../../tool_calls.ts";
import { type Exchange, exchange } from "./exchange.ts";
import type { SessionHead } from "./heads.ts";
import { type SessionTotals, sessionTotals } from "./totals.ts";

const MAX_LISTED = 100;

interface ChangedFile {
  path: string;
  edits: number;
  lastEditedAt: number;
}

interface Files {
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

export interface SessionSummary extends Exchange, Files {
  head: SessionHead;
  totals: SessionTotals;
  failedCommands: FailedCommand[];
  failedCommandsCount: number;
  tools: { name: string; count: number }[];
  actions: Pick<ToolCallRow, "ts" | "toolName" | "filePath" | "command" | "outcome" | "agentId">[];
}

/** What was asked of a session, what it answered, and what it did on the way. */
export async function sessionSummary(reader: Reader, head: SessionHead, actionLimit: number): Promise<SessionSummary> {
  const { sessionId } = head;
  const [totalsOf, said, files, failed, tools, actions] = await Promise.all([
    sessionTotals(reader, [sessionId]),
    exchange(reader, head),
    touchedFiles(reader, sessionId),
    failedCommands(reader, sessionId),
    reader.query<SessionSummary["tools"][number]>(sql`
      SELECT tool_name AS "name", count(*) AS "count" FROM ${toolCalls}
      WHERE session_id = ${sessionId} AND tool_name IS NOT NULL
      GROUP BY tool_name ORDER BY 2 DESC, 1 LIMIT ${MAX_LISTED}`),
    actionLimit === 0 ? [] : reader.query<SessionSummary["actions"][number]>(sql`
      SELECT ts, tool_name, file_path, command, outcome, agent_id FROM ${toolCalls} WHERE session_id = ${sessionId}
      ORDER BY ts DESC, tool_use_id DESC LIMIT ${actionLimit}`),
  ]);
  return {
    head,
    totals: totalsOf(sessionId),
    ...said,
    ...files,
    failedCommands: failed.slice(0, MAX_LISTED),
    failedCommandsCount: failed.length,
    tools,
    actions: actions.reverse(),
  };
}

async function touchedFiles(reader: Reader, sessionId: string): Promise<Files> {
  const groups = await reader.query<{ action: string; paths: string; calls: number; latest: number }>(sql`
    SELECT "action", paths, count(*) AS calls, max(ts) AS latest FROM ${toolCalls}
    WHERE session_id = ${sessionId} AND outcome = 'ok' AND "action" IN ('read', 'edit') AND paths IS NOT NULL
    GROUP BY "action", paths ORDER BY latest DESC, paths`);
  const recent = new Set<string>();
  const changed = new Map<string, ChangedFile>();
  for (const { action, paths, calls, latest } of groups) {
    for (const path of JSON.parse(paths) as string[]) {
      recent.add(path);
      if (action !== "edit") continue;
      const file = changed.get(path) ?? { path, edits: 0, lastEditedAt: latest };
      changed.set(path, { ...file, edits: file.edits + calls });
    }
  }
  return {
    filesChanged: changed.values().take(MAX_LISTED).toArray(),
    filesChangedCount: changed.size,
    recentFiles: recent.values().take(MAX_LISTED).toArray(),
  };
}

function failedCommands(reader: Reader, sessionId: string): Promise<FailedCommand[]> {
  const commands = sql`${toolCalls} WHERE session_id = ${sessionId} AND "action" = 'shell' AND command IS NOT NULL`;
  return reader.query<FailedCommand>(sql`
    SELECT f.command, f.failures, f.latest AS ts, f.exit_code, f."error",
      coalesce(p.latest > f.latest, FALSE) AS passed_later
    FROM (
      SELECT command, count(*) AS failures, max(ts) AS latest, ${valueAtMax(sql`exit_code`, sql`ts`)} AS exit_code,
        ${valueAtMax(sql`error_summary`, sql`ts`)} AS "error"
      FROM ${commands} AND outcome = 'failed' GROUP BY command
    ) f LEFT JOIN (SELECT command, max(ts) AS latest FROM ${commands} AND outcome = 'ok' GROUP BY command) p
      ON p.command = f.command
    ORDER BY f.latest DESC, f.command`);
}
