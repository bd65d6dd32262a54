import type { Tma1 } from "./server.ts";

/** What tma1 has counted. `input` includes both kinds of cache, as in the recordings' `expected.json`. */
export type Tally = Record<
  | "calls"
  | "failedCalls"
  | "input"
  | "cacheRead"
  | "cacheWrite"
  | "output"
  | "total"
  | "tools"
  | "failedTools"
  | "prompts",
  number
>;

const TALLY = `
  SELECT * FROM (
    SELECT count(*) - count(error) AS "calls", count(error) AS "failedCalls",
      sum(input_tokens + cache_read_tokens + cache_creation_tokens) AS "input", sum(cache_read_tokens) AS "cacheRead",
      sum(cache_creation_tokens) AS "cacheWrite", sum(output_tokens) AS "output",
      sum(input_tokens + cache_read_tokens + cache_creation_tokens + output_tokens) AS "total"
    FROM tma1_llm_calls
  ) c, (
    SELECT count(*) AS "tools", sum(CASE WHEN outcome <> 'ok' THEN 1 END) AS "failedTools" FROM tma1_tool_calls
  ) t, (SELECT count(*) AS "prompts" FROM tma1_messages WHERE author = 'person') m`;

export async function tally(tma1: Tma1) {
  const [row] = await tma1.query(TALLY);
  return Object.fromEntries(Object.entries(row).map(([name, count]) => [name, Number(count)])) as Tally;
}

/** What `act` adds to the counts, so that one server can take many cases. */
export async function gain(tma1: Tma1, act: () => unknown) {
  const before = await tally(tma1);
  await act();
  const after = Object.entries(await tally(tma1));
  return Object.fromEntries(after.map(([name, count]) => [name, count - before[name as keyof Tally]])) as Tally;
}

/** Everything stored that does not depend on when a hook arrived. */
export async function snapshot(tma1: Tma1) {
  const tables = {
    tma1_llm_calls:
      "ts, call_id, agent_source, session_id, agent_id, project, model, input_tokens, cache_read_tokens, " +
      "cache_creation_tokens, cache_creation_1h_tokens, output_tokens, reasoning_tokens, cost_usd, error, git_branch",
    tma1_messages: "ts, session_id, message_type, author, tool_use_id, content",
    tma1_tool_calls: "session_id, agent_id, tool_use_id, tool_name, action, paths, command, outcome, exit_code",
    tma1_sessions: "session_id, agent_source, cwd, title, git_branch, forked_from",
  };
  const rows = [];
  for (const [table, columns] of Object.entries(tables)) {
    rows.push(...(await tma1.query(`SELECT ${columns} FROM ${table}`)).map(JSON.stringify).sort());
  }
  return rows;
}
