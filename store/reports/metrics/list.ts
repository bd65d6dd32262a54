import type { Reader } from "../../engine.ts";
import { allOf, sql } from "../../sql.ts";
import { otlpPoints } from "../../tables.ts";
import { type Filter, rowsMatching } from "../filter.ts";

export interface MetricInfo {
  name: string;
  description: string;
  unit: string;
  metricType: string;
  temporality?: string;
  monotonic: boolean;
}

/** The metrics that have points in the period, each as its latest point describes it. */
export async function listMetrics(reader: Reader, filter: Filter, metricName?: string): Promise<MetricInfo[]> {
  const { since, until, host } = filter;
  const variants = await reader.query<MetricInfo>(sql`
    SELECT metric_name AS name, description, unit, metric_type, temporality, monotonic, max(ts) AS latest
    FROM ${otlpPoints} p
    WHERE ${
    allOf(rowsMatching({ since, until, host }, "p"), metricName !== undefined && sql`metric_name = ${metricName}`)
  }
    GROUP BY metric_name, description, unit, metric_type, temporality, monotonic ORDER BY 1, 7, 2, 3, 4, 5, 6`);
  return [...new Map(variants.map((metric) => [metric.name, metric])).values()];
}
