import { loadSettings } from "../../shared/settings.ts";
import { raw, sql } from "../../store/sql.ts";
import { Store } from "../../store/store.ts";
import { countedCalls, sessions } from "../../store/tables.ts";
import type { Tma1 } from "../../tests/support/server.ts";

const DAYS = 180;
const CALLS_PER_SESSION = 200;

/** Adds counted calls and their sessions to a stopped server's store, spread over the history's half year up to now. */
export async function addCalls(tma1: Tma1, count: number): Promise<void> {
  const store = await Store.open(loadSettings(tma1.env));
  const step = Math.floor(DAYS * 86_400_000 / count);
  // Three sessions run side by side.
  const calls = raw(`(
    SELECT i, n, make_timestamp((${Date.now()} - (${count} - i) * ${step}) * 1000) AS ts, CAST(md5(n::VARCHAR) AS UUID) AS session_id,
      ['claude_code', 'codex', 'copilot_cli', 'genai'][n % 4 + 1] AS agent_source
    FROM (SELECT i, i // ${3 * CALLS_PER_SESSION} * 3 + i % 3 AS n FROM range(${count}) numbers(i)))`);
  try {
    await store.query(sql`
      INSERT INTO ${countedCalls} BY NAME SELECT ts, session_id, agent_source, ${store.host} AS host, md5(i::VARCHAR) AS call_id,
        ['claude-opus-4-6', 'claude-sonnet-4-6', 'claude-haiku-4-5', 'gpt-5.4', 'gpt-5.4-mini'][n % 5 + 1] AS model,
        CASE WHEN i % 7 = 0 THEN 'a' || n END AS agent_id, 'branch-' || n % 9 AS git_branch,
        hash(i, 1) % 3000 AS input_tokens, hash(i, 2) % 150000 AS cache_read_tokens,
        hash(i, 3) % 5000 AS cache_creation_tokens, hash(i, 4) % 2000 AS output_tokens,
        1500 + hash(i, 5) % 30000 AS duration_ms, 200 + hash(i, 6) % 1300 AS ttft_ms,
        CASE WHEN hash(i, 7) % 200 = 0 THEN '529 Overloaded' END AS "error",
        hash(i, 8) % 1000003 / 7e6 AS cost_usd, hash(i, 9) % 1000003 / 3e6 AS cache_saved_usd
      FROM ${calls}`);
    await store.query(sql`
      INSERT INTO ${sessions} BY NAME SELECT session_id, agent_source, ${store.host} AS host, min(ts) AS ts, max(ts) AS ended_at,
        'app-' || n % 20 AS project, '/srv/app-' || n % 20 AS project_key, 'Task ' || n AS title
      FROM ${calls} GROUP BY n, session_id, agent_source`);
  } finally {
    await store.close();
  }
}
