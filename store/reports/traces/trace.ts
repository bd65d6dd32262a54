import { exactNanos, isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import type { RowOf } from "../../table.ts";
import { otlpLogs, otlpSpans, sessions, traceSessions } from "../../tables.ts";
import { resolveSession } from "../sessions/heads.ts";
import { hasFailed, spanCalls, traceSummaries, type TraceSummary } from "./summaries.ts";

const MAX_SPANS = 20_000;
const MAX_LOGS = 1000;

export interface TraceSpan {
  spanId: string;
  parentSpanId?: string;
  name: string;
  service: string;
  /** Since the trace began. */
  offsetMs: number;
  durationMs: number;
  failed: boolean;
  model?: string;
}

export interface Trace {
  summary: TraceSummary;
  spans: TraceSpan[];
  sessionId?: string;
}

type SpanRow = Omit<TraceSpan, "offsetMs" | "durationMs"> & {
  began: string;
  durationNano: number;
  conversationId?: string;
};

export async function trace(reader: Reader, traceId: string): Promise<Trace | undefined> {
  const [[summary], rows, calls] = await Promise.all([
    traceSummaries(reader, [traceId]),
    reader.query<SpanRow>(sql`
      SELECT span_id, parent_span_id, span_name AS name, service_name AS service, ${exactNanos(sql`ts`)} AS began,
        duration_nano, ${hasFailed} AS failed, conversation_id
      FROM ${otlpSpans} WHERE trace_id = ${traceId} ORDER BY ts, span_id LIMIT ${MAX_SPANS}`),
    spanCalls(reader, [traceId]),
  ]);
  if (!summary) return undefined;
  const modelOf = new Map(calls.map(({ spanId, model }) => [spanId, model]));
  const spans = rows.map(({ began, durationNano, ...row }) => ({
    ...row,
    offsetMs: Number(BigInt(began) - BigInt(rows[0]!.began)) / 1e6,
    durationMs: durationNano / 1e6,
    model: modelOf.get(row.spanId),
  }));
  const named = rows.find(({ conversationId }) => conversationId)?.conversationId;
  return { summary, spans, sessionId: await sessionOf(reader, traceId, named) };
}

async function sessionOf(reader: Reader, traceId: string, named?: string): Promise<string | undefined> {
  const placed = await reader.query<{ sessionId: string }>(
    sql`SELECT session_id FROM ${traceSessions} WHERE trace_id = ${traceId}`,
  );
  const [stored] = await reader.query<{ sessionId: string }>(sql`
    SELECT session_id FROM ${sessions} WHERE ${isIn(sql`session_id`, [placed[0]?.sessionId ?? traceId])}`);
  if (stored || !named) return stored?.sessionId;
  return (await resolveSession(reader, named)).find(({ sessionId }) => sessionId.endsWith(named))?.sessionId;
}

export interface StoredSpan extends Omit<RowOf<typeof otlpSpans>, "ts" | "endedAt"> {
  logs: ({ ts: number } & Pick<RowOf<typeof otlpLogs>, "eventName" | "attributes" | "body">)[];
}

/** A span with the log records that name it. */
export async function storedSpan(
  reader: Reader,
  ids: { traceId: string; spanId: string },
): Promise<StoredSpan | undefined> {
  const own = sql`trace_id = ${ids.traceId} AND span_id = ${ids.spanId}`;
  const [[span], logs] = await Promise.all([
    reader.query<StoredSpan>(sql`SELECT * FROM ${otlpSpans} WHERE ${own}`),
    reader.query<StoredSpan["logs"][number]>(sql`
      SELECT ts, event_name, attributes, body FROM ${otlpLogs} WHERE ${own}
      ORDER BY ts, observed_at, record_id LIMIT ${MAX_LOGS}`),
  ]);
  return span && { ...span, logs };
}
