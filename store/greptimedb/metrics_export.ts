import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ExportMetricsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/metrics/v1/metrics_service_pb.ts";
import type { KeyValueSchema } from "../../proto/gen/opentelemetry/proto/common/v1/common_pb.ts";
import {
  AggregationTemporality,
  type MetricSchema,
} from "../../proto/gen/opentelemetry/proto/metrics/v1/metrics_pb.ts";
import { millisToNanos } from "../../shared/telemetry.ts";
import { metricTableName } from "../published/metric_names.ts";
import type { RowOf } from "../table.ts";
import type { otlpPoints } from "../tables.ts";
import { HOST_TAG, NO_SESSION, SESSION_TAG } from "./native_tables.ts";

export type PointRow = RowOf<typeof otlpPoints>;

/** A number that JSON cannot hold is stored as text. */
interface Detail {
  bounds?: (number | string)[];
  bucketCounts?: number[];
  quantiles?: { quantile: number; value: number | string }[];
}

/** Points that one entry of an export can hold. */
type Run = [PointRow, ...PointRow[]];

/**
 * Stored points, which are redacted, as OTLP exports again. They have only what GreptimeDB keeps of one.
 *
 * GreptimeDB starts a histogram's tables afresh at each entry of an export, and silently drops what earlier entries put
 * there. So histograms go apart from other metrics, and no export names the same one twice.
 */
export function encodeMetrics(points: readonly PointRow[]): Uint8Array<ArrayBuffer>[] {
  const readings = points.filter(({ value, count }) => value !== undefined || count !== undefined);
  const runs = [...Map.groupBy(readings, runOf).values()] as Run[];
  const turns = new Map<string, number>();
  const exports = Map.groupBy(runs, ([first]) => {
    if (!first.metricType.endsWith("histogram")) return 0;
    const table = metricTableName(first);
    return turns.set(table, (turns.get(table) ?? 0) + 1).get(table);
  });
  return [...exports.values()].map(encode);
}

function runOf({ resourceAttributes, metricName, unit, metricType, temporality, monotonic }: PointRow): string {
  return JSON.stringify([resourceAttributes, metricName, unit, metricType, temporality, monotonic]);
}

function encode(runs: Run[]): Uint8Array<ArrayBuffer> {
  const resourceMetrics = [...Map.groupBy(runs, ([first]) => first.resourceAttributes)].map(([resource, runs]) => ({
    resource: { attributes: tags(JSON.parse(resource)) },
    scopeMetrics: [{ metrics: runs.map((run) => ({ name: run[0].metricName, unit: run[0].unit, data: dataOf(run) })) }],
  }));
  return toBinary(ExportMetricsServiceRequestSchema, create(ExportMetricsServiceRequestSchema, { resourceMetrics }));
}

function dataOf(run: Run): MessageInitShape<typeof MetricSchema>["data"] {
  const [{ metricType, temporality, monotonic }] = run;
  const aggregationTemporality = temporality === "delta"
    ? AggregationTemporality.DELTA
    : AggregationTemporality.CUMULATIVE;

  if (metricType === "gauge" || metricType === "sum") {
    const dataPoints = run.map((point) => ({
      ...timeAndTags(point),
      value: { case: "asDouble" as const, value: point.value! },
    }));
    if (metricType === "gauge") return { case: "gauge", value: { dataPoints } };
    return { case: "sum", value: { dataPoints, aggregationTemporality, isMonotonic: monotonic } };
  }
  const dataPoints = run.map((point) => {
    const { bounds = [], bucketCounts = [], quantiles = [] }: Detail = JSON.parse(point.detail ?? "{}");
    return {
      ...timeAndTags(point),
      count: whole(point.count ?? 0),
      sum: point.value,
      quantileValues: quantiles.map(({ quantile, value }) => ({ quantile, value: Number(value) })),
      explicitBounds: bounds.map(Number),
      bucketCounts: bucketCounts.map(whole),
    };
  });
  if (metricType === "summary") return { case: "summary", value: { dataPoints } };
  // GreptimeDB drops an exponential histogram. As a plain one with no buckets, it keeps its sum and count.
  return { case: "histogram", value: { dataPoints, aggregationTemporality } };
}

function timeAndTags(point: PointRow): { timeUnixNano: bigint; attributes: MessageInitShape<typeof KeyValueSchema>[] } {
  const ours = { [HOST_TAG]: point.host, [SESSION_TAG]: point.conversationId ?? NO_SESSION };
  return {
    timeUnixNano: millisToNanos(point.ts),
    attributes: tags({ ...JSON.parse(point.attributes), ...ours }),
  };
}

/** All as text. GreptimeDB would drop a boolean or a list, and with it the difference between two series. */
function tags(attributes: object): MessageInitShape<typeof KeyValueSchema>[] {
  return Object.entries(attributes).filter(([, value]) => value !== null).map(([key, value]) => ({
    key,
    value: { value: { case: "stringValue", value: typeof value === "string" ? value : JSON.stringify(value) } },
  }));
}

/** The largest count, once it has been a number, is one too many for 64 bits. */
function whole(count: number): bigint {
  return count >= 2 ** 64 ? 2n ** 64n - 1n : BigInt(count);
}
