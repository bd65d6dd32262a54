import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { countedCalls, toolCalls } from "../../tables.ts";
import { sessionRows } from "../session_rows.ts";

const CALL_SUMS = [
  "calls",
  "inputTokens",
  "cacheReadTokens",
  "cacheCreationTokens",
  "outputTokens",
  "costUsd",
  "unpricedCalls",
] as const;

type CallSums = Record<(typeof CALL_SUMS)[number], number>;

export interface SessionTotals extends CallSums {
  toolCalls: number;
  failedToolCalls: number;
  subagents: number;
  /** Most used first. */
  models: string[];
}

interface Group {
  sessionId: string;
  agentId?: string;
}

/** @returns what gives the totals of each of the sessions, with its subagents. */
export async function sessionTotals(
  reader: Reader,
  sessionIds: readonly string[],
): Promise<(sessionId: string) => SessionTotals> {
  const [calls, tools] = await Promise.all([
    reader.query<Group & Partial<CallSums> & { model?: string }>(sql`
      SELECT session_id, agent_id, model, ${countWhere(sql`"error" IS NULL`)} AS calls,
        sum(input_tokens) AS input_tokens, sum(cache_read_tokens) AS cache_read_tokens,
        sum(cache_creation_tokens) AS cache_creation_tokens, sum(output_tokens) AS output_tokens,
        sum(cost_usd) AS cost_usd, ${countWhere(sql`"error" IS NULL AND cost_usd IS NULL`)} AS unpriced_calls
      FROM ${sessionRows(countedCalls, sessionIds, reader)} GROUP BY session_id, agent_id, model`),
    reader.query<Group & { started: number; failed: number }>(sql`
      SELECT session_id, agent_id, count(*) AS started, ${countWhere(sql`outcome = 'failed'`)} AS failed
      FROM ${sessionRows(toolCalls, sessionIds, reader)} GROUP BY session_id, agent_id`),
  ]);
  const callsBySession = Map.groupBy(calls, ({ sessionId }) => sessionId);
  const toolsBySession = Map.groupBy(tools, ({ sessionId }) => sessionId);

  return (sessionId) => {
    const ownCalls = callsBySession.get(sessionId) ?? [];
    const ownTools = toolsBySession.get(sessionId) ?? [];
    const byModel = [...Map.groupBy(ownCalls, ({ model }) => model ?? "")].filter(([model]) => model !== "");
    return {
      ...Object.fromEntries(CALL_SUMS.map((field) => [field, sumOf(ownCalls, field)])) as CallSums,
      toolCalls: sumOf(ownTools, "started"),
      failedToolCalls: sumOf(ownTools, "failed"),
      subagents: new Set([...ownCalls, ...ownTools].flatMap(({ agentId }) => agentId ?? [])).size,
      models: byModel.sort(([a, ofA], [b, ofB]) => sumOf(ofB, "calls") - sumOf(ofA, "calls") || a.localeCompare(b))
        .map(([model]) => model),
    };
  };
}

function countWhere(condition: Sql): Sql {
  return sql`sum(CASE WHEN ${condition} THEN 1 ELSE 0 END)`;
}

function sumOf<Field extends string>(rows: Partial<Record<Field, number>>[], field: Field): number {
  return rows.reduce((sum, row) => sum + (row[field] ?? 0), 0);
}
