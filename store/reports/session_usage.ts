import type { UsageEvent } from "../../perception/events.ts";
import { valueAtMax } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { countedCalls } from "../tables.ts";
import { sessionRows } from "./session_rows.ts";

/** The totals of each session so far, and the size of its context at its latest main-thread request. */
export function sessionUsage(reader: Reader, sessionIds: readonly string[]): Promise<UsageEvent[]> {
  const counted = sql`${sessionRows(countedCalls, sessionIds, reader)} AND input_tokens IS NOT NULL`;
  const inputSize = sql`input_tokens + coalesce(cache_read_tokens, 0) + coalesce(cache_creation_tokens, 0)`;
  return reader.query<UsageEvent>(sql`
    WITH totals AS (
      SELECT session_id, min(agent_source) AS agent_source, sum(input_tokens) AS input_tokens,
        coalesce(sum(cache_read_tokens), 0) AS cache_read_tokens,
        coalesce(sum(cache_creation_tokens), 0) AS cache_creation_tokens,
        coalesce(sum(output_tokens), 0) AS output_tokens
      FROM ${counted} GROUP BY session_id
    ), latest AS (
      SELECT session_id, max(ts) AS ts, ${valueAtMax(inputSize, sql`ts`)} AS context_tokens,
        ${valueAtMax(sql`context_window`, sql`ts`)} AS context_window, ${valueAtMax(sql`model`, sql`ts`)} AS model
      FROM ${counted} AND agent_id IS NULL AND purpose IS NULL GROUP BY session_id
    )
    SELECT 'usage' AS kind, totals.session_id, agent_source, input_tokens, cache_read_tokens, cache_creation_tokens,
      output_tokens, latest.ts, latest.context_tokens, latest.context_window, latest.model
    FROM totals JOIN latest ON latest.session_id = totals.session_id ORDER BY totals.session_id`);
}
