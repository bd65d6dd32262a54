import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import type { RowOf } from "../../table.ts";
import { activity, advice, countedCalls, messageBlocks, sentFindings } from "../../tables.ts";
import { sessionRows } from "../session_rows.ts";
import { compactions, LINE_CHARS, type Mark, messageKind, type ToolStep, toolSteps } from "./steps.ts";

type Finding = Pick<RowOf<typeof sentFindings>, "adviceId" | "kind" | "severity">;
type Told = Pick<RowOf<typeof advice>, "ts" | "adviceId" | "agentId" | "channel" | "text" | "toolUseId">;

export interface Timeline extends Record<"prompts" | "compactions" | "permissions", Mark[]> {
  calls: Omit<RowOf<typeof countedCalls>, "sessionId" | "agentSource" | "host" | "callId">[];
  tools: (ToolStep & { arguments?: string })[];
  advice: (Told & { findings: Finding[] })[];
}

/** All that a session did, oldest first, without the conversation's text. */
export async function timeline(reader: Reader, sessionId: string): Promise<Timeline> {
  const own = sql`session_id = ${sessionId}`;
  const [calls, tools, prompts, compacted, permissions, told, findings] = await Promise.all([
    reader.query<Timeline["calls"][number]>(sql`
      SELECT ts, agent_id, model, input_tokens, cache_read_tokens, cache_creation_tokens, output_tokens, cost_usd,
        duration_ms, ttft_ms, "error", purpose, context_window
      FROM ${countedCalls} WHERE ${own} ORDER BY ts, call_id`),
    toolsWithArguments(reader, sessionId),
    promptMarks(reader, sessionId),
    compactions(reader, sessionId),
    reader.query<Mark>(sql`
      SELECT ts, event_id AS id, agent_id, tool_name AS "text" FROM ${activity}
      WHERE ${own} AND event_type = 'PermissionRequest' ORDER BY ts, event_id`),
    reader.query<Told>(sql`
      SELECT ts, advice_id, agent_id, channel, "text", tool_use_id FROM ${advice} WHERE ${own} ORDER BY ts, advice_id`),
    reader.query<Finding>(sql`SELECT advice_id, kind, severity FROM ${sentFindings} WHERE ${own} ORDER BY 1, 2, 3`),
  ]);
  const findingsOf = Map.groupBy(findings, ({ adviceId }) => adviceId);
  const withFindings = told.map((one) => ({ ...one, findings: findingsOf.get(one.adviceId) ?? [] }));
  return { calls, tools, prompts, compactions: compacted, permissions, advice: withFindings };
}

async function toolsWithArguments(reader: Reader, sessionId: string): Promise<Timeline["tools"]> {
  const tools = await toolSteps(reader, sessionId);
  const bare = tools.filter(({ paths, command }) => paths.length === 0 && !command);
  const given = await reader.query<{ toolUseId: string; opening: string }>(sql`
    SELECT tool_use_id, left(content, ${LINE_CHARS}) AS opening
    FROM ${sessionRows(messageBlocks, [sessionId], reader)} AND message_type = 'tool_use'
      AND ${isIn(sql`tool_use_id`, bare.map(({ toolUseId }) => toolUseId))}`);
  const openingOf = new Map(given.map(({ toolUseId, opening }) => [toolUseId, opening]));
  return tools.map((tool) => ({ ...tool, arguments: openingOf.get(tool.toolUseId) }));
}

/** The start of each thing that a person asked. */
export function promptMarks(reader: Reader, sessionId: string): Promise<Mark[]> {
  return reader.query<Mark>(sql`
    SELECT ts, message_id AS id, left(content, ${LINE_CHARS}) AS "text"
    FROM ${sessionRows(messageBlocks, [sessionId], reader)}
      AND author = 'person' AND agent_id IS NULL AND NOT inherited
    ORDER BY ts, "position", message_id`);
}

/** How much of the main thread's conversation each kind of message, and each tool, makes up. */
export function textShares(
  reader: Reader,
  sessionId: string,
): Promise<{ kind: string; toolName?: string; characters: number }[]> {
  return reader.query(sql`
    SELECT kind, tool_name, sum(amount) AS "characters" FROM (
      SELECT ${messageKind} AS kind, tool_name, length(content) AS amount
      FROM ${sessionRows(messageBlocks, [sessionId], reader)} AND agent_id IS NULL
    ) sized GROUP BY kind, tool_name ORDER BY 3 DESC, 1, 2`);
}
