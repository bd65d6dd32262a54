import type { Reader } from "../../engine.ts";
import { allOf, anyOf, Sql, sql } from "../../sql.ts";
import { otlpSpans } from "../../tables.ts";
import type { Filter } from "../filter.ts";
import { hasFailed, spansInPeriod, traceNanos, traceSummaries, type TraceSummary } from "./summaries.ts";

const MAX_CHOICES = 300;

/** Each condition keeps the traces that have some span that meets it. */
export interface TracePage {
  offset: number;
  limit: number;
  service?: string;
  spanName?: string;
  failed?: boolean;
  /** A trace's id, a part of a span's name or attributes, or an attribute as `key=value`. */
  text?: string;
  slowest?: boolean;
}

export interface TraceList {
  traces: TraceSummary[];
  total: number;
  services: string[];
  spanNames: string[];
}

export async function listTraces(reader: Reader, filter: Filter, page: TracePage): Promise<TraceList> {
  const { offset, limit, service, spanName, failed, slowest } = page;
  const text = page.text?.trim();
  const spans = sql`${otlpSpans} WHERE ${spansInPeriod(filter)}`;
  const conditions = [
    service && sql`service_name = ${service}`,
    spanName && sql`span_name = ${spanName}`,
    failed && hasFailed,
    filter.model && inAttributes(`:${JSON.stringify(filter.model)}`),
    text && holding(text),
  ].filter((condition) => condition instanceof Sql);
  const chosen = sql`${spans} GROUP BY trace_id
    HAVING ${allOf(sql`count(*) > 0`, ...conditions.map((met) => sql`max(CASE WHEN ${met} THEN 1 ELSE 0 END) = 1`))}`;
  const [found, choices] = await Promise.all([
    reader.query<{ traceId: string; total: number }>(sql`
      SELECT trace_id, count(*) OVER () AS total
      FROM (SELECT trace_id, ${slowest ? traceNanos : sql`min(ts)`} AS measure FROM ${chosen}) traces
      ORDER BY measure DESC, trace_id LIMIT ${limit} OFFSET ${offset}`),
    reader.query<{ serviceName: string; spanName: string }>(sql`
      SELECT service_name, span_name, count(*) AS spans FROM ${spans} GROUP BY service_name, span_name
      ORDER BY 3 DESC, 1, 2`),
  ]);
  const distinct = (names: string[]): string[] => [...new Set(names)].filter(Boolean).slice(0, MAX_CHOICES).sort();
  return {
    traces: await traceSummaries(reader, found.map(({ traceId }) => traceId)),
    total: found[0]?.total ?? 0,
    services: distinct(choices.map(({ serviceName }) => serviceName)),
    spanNames: distinct(choices.filter((one) => !service || one.serviceName === service).map((one) => one.spanName)),
  };
}

/** Attributes are stored as compact JSON, so that a pair has one spelling. */
function holding(text: string): Sql {
  const [, key, value = ""] = /^([\w.-]+)=(.*)$/s.exec(text) ?? [];
  const pairs = key ? [JSON.stringify(value), `${value},`, `${value}}`].map((end) => `"${key}":${end}`) : [];
  return anyOf([
    sql`trace_id = ${text.toLowerCase()}`,
    sql`strpos(lower(span_name), lower(${text})) > 0`,
    sql`strpos(lower(attributes), lower(${JSON.stringify(text).slice(1, -1)})) > 0`,
    ...pairs.map(inAttributes),
  ]);
}

function inAttributes(json: string): Sql {
  return sql`strpos(attributes, ${json}) > 0`;
}
