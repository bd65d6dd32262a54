import { millisToNanos } from "../../../shared/telemetry.ts";
import { exactNanos, isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { allOf, type Sql, sql } from "../../sql.ts";
import { callReports, countedCalls, otlpSpans } from "../../tables.ts";
import type { Filter } from "../filter.ts";

export interface TraceSummary {
  traceId: string;
  name: string;
  service: string;
  startedAt: number;
  durationMs: number;
  spans: number;
  failedSpans: number;
  tokens?: number;
  costUsd?: number;
  models: string[];
}

export interface SpanCall {
  traceId: string;
  spanId: string;
  model?: string;
  tokens?: number;
  costUsd?: number;
}

export const hasFailed = sql`status_code = 'STATUS_CODE_ERROR'`;
/** An aggregate over a trace's spans. */
export const traceNanos = sql`CAST(${exactNanos(sql`max(ended_at)`)} AS BIGINT) - CAST(${
  exactNanos(sql`min(ts)`)
} AS BIGINT)`;

export function spansInPeriod({ since, until, host }: Filter): Sql {
  return allOf(
    since && sql`ts >= ${millisToNanos(since)}`,
    until && sql`ts < ${millisToNanos(until)}`,
    host && sql`host = ${host}`,
  );
}

/** Of those traces that are stored, in the order given. Until its root has come, a trace goes by its earliest span. */
export async function traceSummaries(reader: Reader, traceIds: readonly string[]): Promise<TraceSummary[]> {
  const named = isIn(sql`trace_id`, traceIds);
  const [rows, calls] = await Promise.all([
    reader.query<Omit<TraceSummary, "models" | "durationMs"> & { nanos: number }>(sql`
      SELECT trace_id, min(CASE WHEN nth = 1 THEN span_name END) AS name,
        min(CASE WHEN nth = 1 THEN service_name END) AS service, min(ts) AS started_at, ${traceNanos} AS nanos,
        count(*) AS spans, sum(CASE WHEN ${hasFailed} THEN 1 ELSE 0 END) AS failed_spans
      FROM (
        SELECT trace_id, span_name, service_name, ts, ended_at, status_code, row_number() OVER (
          PARTITION BY trace_id ORDER BY parent_span_id IS NOT NULL, ts, duration_nano DESC, span_id) AS nth
        FROM ${otlpSpans} WHERE ${named}
      ) ranked GROUP BY trace_id`),
    spanCalls(reader, traceIds),
  ]);
  const rowOf = new Map(rows.map((row) => [row.traceId, row]));
  const callsOf = Map.groupBy(calls, ({ traceId }) => traceId);
  return traceIds.flatMap((traceId) => rowOf.get(traceId) ?? []).map(({ nanos, ...row }) => {
    const own = callsOf.get(row.traceId) ?? [];
    const total = (field: "tokens" | "costUsd"): number | undefined =>
      own.reduce<number | undefined>(
        (sum, call) => call[field] === undefined ? sum : (sum ?? 0) + call[field],
        undefined,
      );
    const models = [...new Set(own.flatMap(({ model }) => model ?? []))].sort();
    return { ...row, durationMs: Math.max(0, nanos) / 1e6, tokens: total("tokens"), costUsd: total("costUsd"), models };
  });
}

/** The counted calls that the traces' spans report, each once. */
export async function spanCalls(reader: Reader, traceIds: readonly string[]): Promise<SpanCall[]> {
  const reports = await reader.query<{ traceId: string; spanId: string; callId: string }>(sql`
    SELECT trace_id, span_id, call_id FROM ${callReports} WHERE ${isIn(sql`trace_id`, traceIds)}
    ORDER BY ts DESC, span_id`);
  const reportOf = new Map(reports.map((report) => [report.callId, report]));
  const calls = await reader.query<Omit<SpanCall, "traceId" | "spanId"> & { callId: string }>(sql`
    SELECT call_id, model, cost_usd, coalesce(input_tokens, 0) + coalesce(cache_read_tokens, 0) +
      coalesce(cache_creation_tokens, 0) + coalesce(output_tokens, 0) AS tokens
    FROM ${countedCalls} WHERE ${isIn(sql`call_id`, reportOf.keys())} ORDER BY call_id`);
  return calls.map((call) => ({ ...reportOf.get(call.callId)!, ...call }));
}
