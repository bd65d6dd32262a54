import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ExportMetricsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/metrics/v1/metrics_service_pb.ts";
import type { KeyValueSchema } from "../../proto/gen/opentelemetry/proto/common/v1/common_pb.ts";
import {
  AggregationTemporality,
  type MetricSchema,
} from "../../proto/gen/opentelemetry/proto/metrics/v1/metrics_pb.ts";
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

/** Stored points, which are redacted, as an OTLP export again. It has only what GreptimeDB keeps of one. */
export function encodeMetrics(points: readonly PointRow[]): Uint8Array<ArrayBuffer> {
  const readings = points.filter(({ value, count }) => value !== undefined || count !== undefined);
  const resourceMetrics = [...Map.groupBy(readings, (point) => point.resourceAttributes)].map(([resource, points]) => ({
    resource: { attributes: tags(JSON.parse(resource)) },
    scopeMetrics: [{
      metrics: points.map((point) => ({ name: point.metricName, unit: point.unit, data: dataOf(point) })),
    }],
  }));
  return toBinary(ExportMetricsServiceRequestSchema, create(ExportMetricsServiceRequestSchema, { resourceMetrics }));
}

function dataOf(point: PointRow): MessageInitShape<typeof MetricSchema>["data"] {
  const { bounds = [], bucketCounts = [], quantiles = [] }: Detail = JSON.parse(point.detail ?? "{}");
  const ours = { [HOST_TAG]: point.host, [SESSION_TAG]: point.conversationId ?? NO_SESSION };
  const attributes = tags({ ...JSON.parse(point.attributes), ...ours });
  const at = { timeUnixNano: BigInt(point.ts) * 1_000_000n, attributes };
  const aggregationTemporality = point.temporality === "delta"
    ? AggregationTemporality.DELTA
    : AggregationTemporality.CUMULATIVE;

  if (point.metricType === "gauge" || point.metricType === "sum") {
    const dataPoints = [{ ...at, value: { case: "asDouble" as const, value: point.value! } }];
    if (point.metricType === "gauge") return { case: "gauge", value: { dataPoints } };
    return { case: "sum", value: { dataPoints, aggregationTemporality, isMonotonic: point.monotonic } };
  }
  const totals = { ...at, count: whole(point.count ?? 0), sum: point.value };
  if (point.metricType === "summary") {
    const quantileValues = quantiles.map(({ quantile, value }) => ({ quantile, value: Number(value) }));
    return { case: "summary", value: { dataPoints: [{ ...totals, quantileValues }] } };
  }
  // GreptimeDB drops an exponential histogram. As a plain one with no buckets, it keeps its sum and count.
  const buckets = { explicitBounds: bounds.map(Number), bucketCounts: bucketCounts.map(whole) };
  return { case: "histogram", value: { dataPoints: [{ ...totals, ...buckets }], aggregationTemporality } };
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
