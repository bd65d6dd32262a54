/** OTLP as flat records: each carries its own resource and scope, ids are lower-case hex, times are epoch nanoseconds. */

/** Bytes are hex. An integer too large for a number is its decimal text. */
export type AttributeValue = string | number | boolean | null | AttributeValue[] | { [key: string]: AttributeValue };
export type Attributes = Record<string, AttributeValue>;

/** What produced a record. The records of one scope share one such object. */
export interface Emitter {
  serviceName: string;
  resourceAttributes: Attributes;
  resourceSchemaUrl: string;
  scopeName: string;
  scopeVersion: string;
  scopeAttributes: Attributes;
  scopeSchemaUrl: string;
}

export interface LogRecord {
  emitter: Emitter;
  /** The observed time where the record has no time of its own, and 0 where it has neither. */
  time: bigint;
  observedTime: bigint;
  traceId: string;
  spanId: string;
  flags: number;
  severityText: string;
  severityNumber: number;
  eventName: string;
  body: AttributeValue;
  attributes: Attributes;
}

export interface Span {
  emitter: Emitter;
  start: bigint;
  end: bigint;
  traceId: string;
  spanId: string;
  /** Empty for a root. */
  parentSpanId: string;
  traceState: string;
  name: string;
  /** `SPAN_KIND_CLIENT` and so on. */
  spanKind: string;
  statusCode: "STATUS_CODE_UNSET" | "STATUS_CODE_OK" | "STATUS_CODE_ERROR";
  statusMessage: string;
  attributes: Attributes;
  /** Each `time` is RFC 3339. */
  events: { name: string; time: string; attributes: Attributes }[];
  links: { traceId: string; spanId: string; traceState: string; attributes: Attributes }[];
}

export interface MetricPoint {
  emitter: Emitter;
  name: string;
  description: string;
  unit: string;
  metricType: "gauge" | "sum" | "histogram" | "exponential_histogram" | "summary";
  temporality?: "delta" | "cumulative";
  monotonic: boolean;
  start: bigint;
  time: bigint;
  attributes: Attributes;
  /** A gauge's or a sum's value; the sum of a distribution. */
  value?: number;
  /** How many values a distribution holds. */
  count?: number;
  /** The rest of the point: `bounds` and `bucketCounts`, `quantiles`, `min`, `max`, `exemplars` and so on. */
  detail?: Attributes;
}

export interface Telemetry {
  logs: LogRecord[];
  spans: Span[];
  points: MetricPoint[];
}

export type Signal = "logs" | "traces" | "metrics";

export function nanosToMillis(nanos: bigint): number {
  return Number(nanos / 1_000_000n);
}

export function millisToNanos(ms: number): bigint {
  return BigInt(Math.floor(ms)) * 1_000_000n;
}
