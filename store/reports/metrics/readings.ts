import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { otlpPoints } from "../../tables.ts";
import { bucketOf } from "../buckets.ts";
import { type Filter, rowsMatching } from "../filter.ts";
import { latest } from "../latest.ts";
import type { MetricInfo } from "./list.ts";

/** What one series measured in one bucket: for a counter or a histogram, only what it gained there. */
export interface Reading {
  attributes: string;
  serviceName: string;
  bucket: number;
  value?: number;
  count?: number;
  lowest?: number;
  highest?: number;
  detail?: string;
  /** The `detail` that this one includes. */
  earlierDetail?: string;
}

export interface PointQuery {
  metric: MetricInfo;
  filter: Filter;
  edges: readonly number[];
  withDetail: boolean;
}

const SENDER = sql`attributes, service_name, resource_attributes, scope_name, host`;

/** A sum that goes up and down says how much there is now, as a gauge does. */
export function isLevel({ metricType, monotonic, temporality }: MetricInfo): boolean {
  return metricType === "sum" && !monotonic && temporality !== "delta";
}

export async function readingsOf(query: PointQuery, reader: Reader): Promise<Reading[]> {
  const { metric, filter: { since, until, host }, edges, withDetail } = query;
  const own = sql`metric_name = ${metric.name} AND metric_type = ${metric.metricType}
    AND ("value" IS NOT NULL OR "count" IS NOT NULL)`;
  const points = sql`(SELECT *, ${bucketOf(sql`ts`, edges)} AS bucket FROM ${otlpPoints} p
    WHERE ${own} AND ${rowsMatching({ since, until, host }, "p")}) points`;
  if (metric.metricType === "gauge") {
    return reader.query(sql`
      SELECT attributes, service_name, bucket, sum("value") AS "value", count(*) AS "count", min("value") AS lowest,
        max("value") AS highest
      FROM ${points} GROUP BY attributes, service_name, bucket ORDER BY 3, 1, 2`);
  }
  if (isLevel(metric)) {
    return reader.query(sql`
      SELECT attributes, service_name, bucket, ${latest(sql`"value"`)} FROM ${points} GROUP BY ${SENDER}, bucket
      ORDER BY 3, 1, 2`);
  }
  // One sender may count in steps while another keeps a running total.
  const [steps, totals] = await Promise.all([
    reader.query<Reading>(
      withDetail
        ? sql`SELECT attributes, service_name, bucket, "value", "count", detail FROM ${points}
            WHERE temporality = 'delta' ORDER BY ts, record_id`
        : sql`SELECT attributes, service_name, bucket, sum("value") AS "value", sum("count") AS "count" FROM ${points}
            WHERE temporality = 'delta' GROUP BY attributes, service_name, bucket ORDER BY 3, 1, 2`,
    ),
    gains(reader, own, query),
  ]);
  return [...steps, ...totals];
}

/** A running total begins anew with each start time. One that names none begins anew when it falls. */
async function gains(reader: Reader, own: Sql, query: PointQuery): Promise<Reading[]> {
  const { filter: { since = 0, until, host }, edges, withDetail } = query;
  const rows = await reader.query<Reading & { series: number; lateStart: boolean }>(sql`
    SELECT attributes, service_name, bucket, ${latest(sql`"value"`)}, ${latest(sql`"count"`)},
      ${withDetail ? latest(sql`detail`) : sql`CAST(NULL AS TEXT) AS detail`}, max(ts) AS latest,
      alone IS NOT NULL AS late_start, dense_rank() OVER (ORDER BY ${SENDER}, started_at) AS series
    FROM (
      SELECT *, CASE WHEN ts < ${new Date(since)} THEN -1 ELSE ${bucketOf(sql`ts`, edges)} END AS bucket,
        CASE WHEN ts >= ${new Date(since)} AND (started_at = ${new Date(0)} OR started_at = ts) THEN ts END AS alone
      FROM ${otlpPoints} p
      WHERE ${own} AND coalesce(temporality, '') <> 'delta' AND ${rowsMatching({ until, host }, "p")}
    ) points GROUP BY ${SENDER}, started_at, bucket, alone ORDER BY series, latest`);
  return rows.flatMap((row, at) => {
    const before = rows[at - 1]?.series === row.series ? rows[at - 1] : undefined;
    // Nothing says when the first total of such a series was run up.
    if (row.bucket < 0 || !before && row.lateStart) return [];
    if (!before || (row.count ?? row.value!) < (before.count ?? before.value!)) return row;
    const [value, count] = (["value", "count"] as const).map((field) =>
      row[field] && row[field] - (before[field] ?? 0)
    );
    return { ...row, value, count, earlierDetail: before.detail };
  });
}
