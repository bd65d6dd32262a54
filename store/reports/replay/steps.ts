/** What more than one view of a session reads. */
import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { activity, toolCalls } from "../../tables.ts";
import { sessionRows } from "../session_rows.ts";

/** As much of a text as one line shows. */
export const LINE_CHARS = 200;

export interface ToolStep {
  ts: number;
  toolUseId: string;
  agentId?: string;
  toolName?: string;
  action?: string;
  paths: string[];
  command?: string;
  outcome?: string;
  exitCode?: number;
  endedAt?: number;
}

export interface Mark {
  ts: number;
  id: string;
  agentId?: string;
  text?: string;
}

/** What a message is to a reader of the conversation. */
export const messageKind = sql`CASE
  WHEN tool_use_id IS NOT NULL AND message_type IN ('tool_use', 'tool_result') THEN 'tool'
  WHEN message_type = 'assistant' THEN 'answer' WHEN message_type = 'thinking' THEN 'thinking'
  WHEN author = 'person' THEN 'prompt' WHEN author = 'tma1' THEN 'advice' ELSE 'system' END`;

export async function toolSteps(reader: Reader, sessionId: string, among: Sql = sql`TRUE`): Promise<ToolStep[]> {
  const rows = await reader.query<Omit<ToolStep, "paths"> & { paths?: string }>(sql`
    SELECT ts, tool_use_id, agent_id, tool_name, "action", paths, left(command, ${LINE_CHARS}) AS command, outcome,
      exit_code, ended_at
    FROM ${sessionRows(toolCalls, [sessionId], reader)} AND ${among} ORDER BY ts, tool_use_id`);
  return rows.map((row) => ({ ...row, paths: JSON.parse(row.paths ?? "[]") }));
}

/** A hook and a transcript both tell of a compaction, so hooks count only where no transcript does. */
export async function compactions(reader: Reader, sessionId: string): Promise<Mark[]> {
  const told = await reader.query<Mark & { origin: string }>(sql`
    SELECT ts, event_id AS id, agent_id, "trigger" AS "text", origin
    FROM ${sessionRows(activity, [sessionId], reader)} AND event_type = 'PostCompact' ORDER BY ts, event_id`);
  const written = told.filter(({ origin }) => origin === "transcript");
  return written.length > 0 ? written : told;
}
