import {
  DataPointFlags,
  type Exemplar,
  type ExponentialHistogramDataPoint,
  type ExponentialHistogramDataPoint_Buckets,
  type HistogramDataPoint,
  type Metric,
  type NumberDataPoint,
  type ResourceMetrics,
  type SummaryDataPoint,
} from "../../proto/gen/opentelemetry/proto/metrics/v1/metrics_pb.ts";
import type { Attributes, Emitter, MetricPoint } from "../../shared/telemetry.ts";
import {
  emittersOf,
  isStorableTime,
  type Reject,
  TIME_OUT_OF_RANGE,
  toAttributes,
  toId,
  toJsonNumber,
  toRfc3339,
} from "./values.ts";

type WirePoint = NumberDataPoint | HistogramDataPoint | ExponentialHistogramDataPoint | SummaryDataPoint;
type Reading = Pick<MetricPoint, "value" | "count" | "detail">;

const TEMPORALITIES = [undefined, "delta", "cumulative"] as const;

export function flattenMetrics(resources: ResourceMetrics[], reject: Reject): MetricPoint[] {
  const points: MetricPoint[] = [];
  for (const resource of resources) {
    const emitterOf = emittersOf(resource);
    for (const scope of resource.scopeMetrics) {
      const emitter = emitterOf(scope);
      for (const metric of scope.metrics) {
        for (const point of pointsOf(metric, emitter, reject)) points.push(point);
      }
    }
  }
  return points;
}

function* pointsOf({ name, description, unit, data }: Metric, emitter: Emitter, reject: Reject): Iterable<MetricPoint> {
  if (!data.case) return;
  const metricType = data.case === "exponentialHistogram" ? "exponential_histogram" : data.case;
  const temporality = "aggregationTemporality" in data.value
    ? TEMPORALITIES[data.value.aggregationTemporality]
    : undefined;
  for (const point of data.value.dataPoints) {
    const fault = name ? faultOf(point) : "a metric has no name";
    if (fault) {
      reject(fault);
      continue;
    }
    yield {
      emitter,
      name,
      description,
      unit,
      metricType,
      temporality,
      monotonic: data.case === "sum" && data.value.isMonotonic,
      start: point.startTimeUnixNano,
      time: point.timeUnixNano,
      attributes: toAttributes(point.attributes),
      ...isGap(point) ? {} : readingOf(point),
    };
  }
}

/** A point that only marks the end of its series. */
function isGap(point: WirePoint): boolean {
  return (point.flags & DataPointFlags.NO_RECORDED_VALUE_MASK) !== 0;
}

function faultOf(point: WirePoint): string | undefined {
  if (point.timeUnixNano === 0n) return "a data point has no time";
  if (!isStorableTime(point.timeUnixNano) || !isStorableTime(point.startTimeUnixNano)) return TIME_OUT_OF_RANGE;
  if (isGap(point)) return undefined;
  if ("value" in point && !point.value.case) return "a data point has no value";
  if ("explicitBounds" in point && point.bucketCounts.length + point.explicitBounds.length > 0) {
    if (point.bucketCounts.length !== point.explicitBounds.length + 1) {
      return "a histogram does not have one more bucket than bounds";
    }
  }
  return undefined;
}

function readingOf(point: WirePoint): Reading {
  if ("quantileValues" in point) {
    const quantiles = point.quantileValues.map(({ quantile, value }) => ({ quantile, value: toJsonNumber(value) }));
    return { value: point.sum, count: Number(point.count), detail: { quantiles } };
  }
  const exemplars = point.exemplars.length > 0 ? { exemplars: point.exemplars.map(toExemplar) } : undefined;
  if ("value" in point) return { value: Number(point.value.value), detail: exemplars };

  const detail: Attributes = "explicitBounds" in point
    ? { bounds: point.explicitBounds.map(toJsonNumber), bucketCounts: point.bucketCounts.map(Number) }
    : {
      scale: point.scale,
      zeroCount: Number(point.zeroCount),
      zeroThreshold: point.zeroThreshold,
      positive: toBuckets(point.positive),
      negative: toBuckets(point.negative),
    };
  // A field that was not sent is inherited from the message's prototype, as 0.
  for (const extreme of ["min", "max"] as const) {
    if (Object.hasOwn(point, extreme)) detail[extreme] = toJsonNumber(point[extreme]);
  }
  const value = Object.hasOwn(point, "sum") ? point.sum : undefined;
  return { value, count: Number(point.count), detail: { ...detail, ...exemplars } };
}

function toBuckets(buckets: ExponentialHistogramDataPoint_Buckets | undefined): Attributes {
  return { offset: buckets?.offset ?? 0, bucketCounts: buckets?.bucketCounts.map(Number) ?? [] };
}

function toExemplar(exemplar: Exemplar): Attributes {
  return {
    time: toRfc3339(exemplar.timeUnixNano),
    value: exemplar.value.case ? toJsonNumber(Number(exemplar.value.value)) : null,
    traceId: toId(exemplar.traceId, 16),
    spanId: toId(exemplar.spanId, 8),
    attributes: toAttributes(exemplar.filteredAttributes),
  };
}
