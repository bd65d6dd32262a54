import type { Reader } from "../../engine.ts";
import type { Filter } from "../filter.ts";
import { Distribution } from "./distribution.ts";
import { listMetrics, type MetricInfo } from "./list.ts";
import { isLevel, type Reading, readingsOf } from "./readings.ts";

const MAX_SERIES = 8;

/** Each is given at least one reading. */
const STATISTICS = {
  increase: (readings) => total(readings, "value"),
  sum: (readings) => total(readings, "value"),
  count: (readings) => total(readings, "count"),
  mean: (readings) => total(readings, "value") / total(readings.filter(({ value }) => value !== undefined), "count"),
  level(readings): number {
    const last = readings.reduce((most, { bucket }) => Math.max(most, bucket), 0);
    return total(readings.filter(({ bucket }) => bucket === last), "value");
  },
  max: (readings) => readings.reduce((most, { highest }) => Math.max(most, highest!), -Infinity),
  min: (readings) => readings.reduce((least, { lowest }) => Math.min(least, lowest!), Infinity),
  p50: (readings) => percentileOf(readings, 0.5),
  p95: (readings) => percentileOf(readings, 0.95),
} satisfies Record<string, (readings: Reading[]) => number>;

type Statistic = keyof typeof STATISTICS;

export interface MetricChart {
  metric?: MetricInfo;
  statistics: Statistic[];
  statistic?: Statistic;
  labels: string[];
  /** A value is NaN where nothing was measured. */
  series: { label: string; rest: boolean; values: number[]; overall: number }[];
}

export async function metricChart(
  reader: Reader,
  filter: Filter,
  edges: readonly number[],
  choice: { name: string; statistic?: string; splitBy?: string },
): Promise<MetricChart> {
  const [metric] = await listMetrics(reader, filter, choice.name);
  if (!metric) return { statistics: [], labels: [], series: [] };
  const statistics = statisticsOf(metric);
  const statistic = statistics.find((name) => name === choice.statistic) ?? statistics[0]!;
  const withDetail = statistic === "p50" || statistic === "p95";
  const readings = await readingsOf({ metric, filter, edges, withDetail }, reader);

  const senders = [...Map.groupBy(readings, ({ attributes, serviceName }) => attributes + serviceName).values()];
  const labelled = senders.map((own) => ({ own, labels: labelsOf(own[0]!) }));
  const measure = (some?: Reading[]): number => some ? STATISTICS[statistic](some) : NaN;
  const groups = [...Map.groupBy(labelled, ({ labels }) => labels.get(choice.splitBy ?? "") ?? "")]
    .map(([label, members]) => ({ label, rest: false, own: members.flatMap(({ own }) => own) }))
    .map((group) => ({ ...group, overall: measure(group.own) }))
    .sort((a, b) => (b.overall || 0) - (a.overall || 0) || a.label.localeCompare(b.label));
  if (groups.length > MAX_SERIES) {
    const own = groups.splice(MAX_SERIES).flatMap(({ own }) => own);
    groups.push({ label: "", rest: true, own, overall: measure(own) });
  }
  return {
    metric,
    statistics,
    statistic,
    labels: [...new Set(labelled.flatMap(({ labels }) => [...labels.keys()]))].sort(),
    series: groups.map(({ own, ...group }) => {
      const buckets = Map.groupBy(own, ({ bucket }) => bucket);
      return { ...group, values: edges.slice(1).map((_, bucket) => measure(buckets.get(bucket))) };
    }),
  };
}

function statisticsOf(metric: MetricInfo): Statistic[] {
  if (metric.metricType === "gauge") return ["mean", "max", "min"];
  if (metric.metricType === "sum") return [isLevel(metric) ? "level" : "increase"];
  return metric.metricType === "summary" ? ["mean", "count", "sum"] : ["mean", "p50", "p95", "count", "sum"];
}

function labelsOf({ attributes, serviceName }: Reading): Map<string, string> {
  const labels = Object.entries({ ...serviceName && { "service.name": serviceName }, ...JSON.parse(attributes) });
  return new Map(labels.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]));
}

function total(readings: Reading[], field: "value" | "count"): number {
  return readings.reduce((sum, reading) => sum + (reading[field] ?? 0), 0);
}

function percentileOf(readings: Reading[], share: number): number {
  const distribution = new Distribution();
  for (const { detail, earlierDetail } of readings) if (detail) distribution.add(detail, earlierDetail);
  return distribution.percentile(share);
}
