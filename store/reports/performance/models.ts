import { percentile, valueAtMax } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { countedCalls } from "../../tables.ts";
import { bucketOf } from "../buckets.ts";
import { callsMatching, type Filter } from "../filter.ts";

export type Latency = Partial<Record<"p50Ms" | "p95Ms" | "ttftP50Ms" | "ttftP95Ms", number>>;

interface CallSpeed {
  model?: string;
  bucket?: number;
  calls: number;
  failedCalls: number;
  latency: Latency;
  tokensPerSecond?: number;
}

export interface ModelPerformance {
  totals: CallSpeed;
  models: CallSpeed[];
  buckets: CallSpeed[];
  errors: { error: string; model?: string; count: number; ts: number; sessionId: string }[];
}

const latencyColumns = sql`
  ${percentile(sql`ms`, 0.5)} AS p50_ms, ${percentile(sql`ms`, 0.95)} AS p95_ms,
  ${percentile(sql`ttft`, 0.5)} AS ttft_p50_ms, ${percentile(sql`ttft`, 0.95)} AS ttft_p95_ms`;

/** How long a failed call took says nothing of the model's speed. */
function timedCalls(filter: Filter): Sql {
  return sql`(
    SELECT ts, model, "error", output_tokens, CASE WHEN "error" IS NULL THEN duration_ms END AS ms,
      CASE WHEN "error" IS NULL THEN ttft_ms END AS ttft
    FROM ${countedCalls} c WHERE ${callsMatching(filter, "c")}
  ) timed`;
}

export async function latency(reader: Reader, filter: Filter): Promise<Latency> {
  return (await reader.query<Latency>(sql`SELECT ${latencyColumns} FROM ${timedCalls(filter)}`))[0]!;
}

export async function modelPerformance(
  reader: Reader,
  filter: Filter,
  edges: readonly number[],
): Promise<ModelPerformance> {
  const writing = sql`output_tokens > 0 AND ms > coalesce(ttft, 0)`;
  const figures = sql`
    count(*) - count("error") AS calls, count("error") AS failed_calls, ${latencyColumns},
    CAST(sum(CASE WHEN ${writing} THEN output_tokens END) AS DOUBLE) * 1000
      / sum(CASE WHEN ${writing} THEN ms - coalesce(ttft, 0) END) AS tokens_per_second
    FROM ${timedCalls(filter)}`;
  const speeds = async (statement: Sql): Promise<CallSpeed[]> =>
    (await reader.query<Omit<CallSpeed, "latency"> & Latency>(statement)).map((row) => ({ ...row, latency: row }));

  const bucket = bucketOf(sql`ts`, edges);
  const [[totals], models, buckets, errors] = await Promise.all([
    speeds(sql`SELECT ${figures}`),
    speeds(sql`SELECT model, ${figures} GROUP BY model ORDER BY 2 DESC, 1`),
    speeds(sql`SELECT ${bucket} AS bucket, ${figures} GROUP BY 1 ORDER BY 1`),
    reader.query<ModelPerformance["errors"][number]>(sql`
      SELECT "error", model, count(*) AS "count", max(c.ts) AS ts, ${
      valueAtMax(sql`c.session_id`, sql`c.ts`)
    } AS session_id
      FROM ${countedCalls} c WHERE "error" IS NOT NULL AND ${callsMatching(filter, "c")}
      GROUP BY "error", model ORDER BY 4 DESC LIMIT 50`),
  ]);
  return { totals: totals!, models, buckets, errors };
}
