import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import { countedCalls, sessions, toolCalls, typedPrompts } from "../tables.ts";
import { type Filter, rowsMatching } from "./filter.ts";

/** A typed prompt, and what happened in its session until the next one. */
export interface PromptTurn {
  ts: number;
  agentSource: string;
  sessionId: string;
  messageId: string;
  project?: string;
  content: string;
  /** How the next prompt begins. */
  reply?: string;
  /** These four are of the main thread. */
  toolCalls?: number;
  toolFailures?: number;
  /** Four reads or searches in a row. */
  explored?: boolean;
  /** Three failures in a row. */
  failedOften?: boolean;
  /** Of the file that was edited most. */
  mostEdits?: number;
  /** Without cache reads, which grow with the session whatever is asked. */
  tokens?: number;
  costUsd?: number;
}

type Part = Partial<PromptTurn> & Pick<PromptTurn, "sessionId" | "messageId">;

/** A tool call as a letter: it failed, it looked around, or anything other. */
const STEP = sql`CASE WHEN outcome = 'failed' THEN 'f' WHEN "action" IN ('read', 'search') THEN 'l' ELSE 'o' END`;

/** Newest first. */
export async function promptTurns(reader: Reader, filter: Filter, limit: number): Promise<PromptTurn[]> {
  const prompts = await reader.query<PromptTurn>(sql`
    SELECT p.ts, p.agent_source, p.session_id, p.message_id, s.project, p.content
    FROM ${typedPrompts} p LEFT JOIN ${sessions} s ON s.session_id = p.session_id
    WHERE ${rowsMatching(filter, "p")} ORDER BY p.ts DESC, p.session_id, p.message_id LIMIT ${limit}`);
  if (prompts.length === 0) return [];

  const near = sql`ts >= ${new Date(prompts.at(-1)!.ts)} AND ${
    isIn(sql`session_id`, prompts.map((one) => one.sessionId))
  }`;
  const inOrder = sql`OVER (PARTITION BY session_id ORDER BY ts, message_id)`;
  const inTurn = sql`OVER (PARTITION BY session_id, message_id ORDER BY ts, tool_key)`;
  const turns =
    sql`(SELECT session_id, message_id, ts, lead(ts) ${inOrder} AS next_ts FROM ${typedPrompts} WHERE ${near})`;
  const during = (table: Sql, columns: Sql): Sql =>
    sql`FROM ${turns} p JOIN (SELECT session_id, ts, ${columns} FROM ${table} WHERE ${near}) d
      ON d.session_id = p.session_id WHERE d.ts >= p.ts AND (p.next_ts IS NULL OR d.ts < p.next_ts)`;
  const tools = during(toolCalls, sql`tool_key, agent_id, "action", outcome, file_path`);
  const tokens = sql`coalesce(input_tokens, 0) + coalesce(cache_creation_tokens, 0) + output_tokens AS tokens`;

  const parts = await Promise.all([
    sql`SELECT session_id, message_id, lead(left(content, 80)) ${inOrder} AS reply FROM ${typedPrompts} WHERE ${near}`,
    sql`SELECT session_id, message_id, count(*) AS tool_calls, count(CASE WHEN step = 'f' THEN 1 END) AS tool_failures,
        count(CASE WHEN last_four = 'llll' THEN 1 END) > 0 AS explored,
        count(CASE WHEN last_four LIKE '%fff' THEN 1 END) > 0 AS failed_often
      FROM (
        SELECT session_id, message_id, step,
          concat(lag(step, 3) ${inTurn}, lag(step, 2) ${inTurn}, lag(step) ${inTurn}, step) AS last_four
        FROM (SELECT p.session_id, p.message_id, d.ts, tool_key, ${STEP} AS step ${tools} AND agent_id IS NULL) steps
      ) runs GROUP BY 1, 2`,
    sql`SELECT session_id, message_id, max(edits) AS most_edits FROM (
        SELECT p.session_id, p.message_id, count(*) AS edits ${tools} AND "action" = 'edit' AND file_path IS NOT NULL
        GROUP BY p.session_id, p.message_id, file_path
      ) files GROUP BY 1, 2`,
    sql`SELECT p.session_id, p.message_id, sum(tokens) AS tokens, sum(cost_usd) AS cost_usd
      ${during(countedCalls, sql`${tokens}, cost_usd`)} GROUP BY 1, 2`,
  ].map((statement) => reader.query<Part>(statement)));

  const ofPrompt = Map.groupBy(parts.flat(), (part) => typedPrompts.keyOf(part));
  return prompts.map((prompt) => Object.assign(prompt, ...ofPrompt.get(typedPrompts.keyOf(prompt)) ?? []));
}
