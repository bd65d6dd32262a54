import { raw, type Sql, sql } from "../sql.ts";
import { countedCalls } from "../tables.ts";

const SUCCEEDED = raw(`"error" IS NULL`);

function perMinute(measures: string, calls: Sql): Sql {
  return sql`
    SELECT date_trunc('minute', ts) AS time_window, model, ${raw(measures)}
    FROM ${countedCalls} WHERE ${calls} GROUP BY 1, 2`;
}

const TOKENS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_creation_tokens"]
  .map((column) => `CAST(sum(${column}) AS BIGINT) AS ${column}`).join(", ");

export const ROLLUPS: Record<string, Sql> = {
  tma1_token_usage_1m: perMinute(`count(*) AS request_count, ${TOKENS}`, SUCCEEDED),
  tma1_cost_1m: perMinute("sum(cost_usd) AS cost_usd, count(*) - count(cost_usd) AS unpriced_count", raw("TRUE")),
  tma1_latency_1m: perMinute(
    "count(*) AS request_count, avg(duration_ms) AS avg_duration_ms, max(duration_ms) AS max_duration_ms",
    SUCCEEDED,
  ),
  tma1_status_1m: perMinute(`count(*) AS request_count, count("error") AS error_count`, raw("TRUE")),
};
