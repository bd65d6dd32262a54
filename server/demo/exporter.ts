import {
  type Attributes,
  type Emitter,
  type MetricPoint,
  millisToNanos,
  type Span,
  type Telemetry,
} from "../../shared/telemetry.ts";
import type { Dice } from "./dice.ts";

const BOUNDS = [1, 5, 25, 100, 500, 2500, 10_000, 60_000];

interface SpanFacts {
  parent?: Span;
  attributes?: Attributes;
  error?: string;
}

/** Stands in for one program's OpenTelemetry SDK. Times are epoch milliseconds. */
export class Exporter {
  readonly #emitter: Emitter;
  readonly #latest = new Map<string, MetricPoint>();

  constructor(
    private readonly dice: Dice,
    private readonly sent: Telemetry,
    serviceName: string,
    private readonly temporality: MetricPoint["temporality"],
  ) {
    const resource = { serviceName, resourceAttributes: { "service.name": serviceName }, resourceSchemaUrl: "" };
    this.#emitter = {
      ...resource,
      scopeName: serviceName,
      scopeVersion: "1.0.0",
      scopeAttributes: {},
      scopeSchemaUrl: "",
    };
  }

  span(name: string, start: number, end: number, { parent, attributes = {}, error }: SpanFacts = {}): Span {
    const span: Span = {
      emitter: this.#emitter,
      name,
      start: millisToNanos(start),
      end: millisToNanos(end),
      traceId: parent?.traceId ?? this.dice.hex(32),
      spanId: this.dice.hex(16),
      parentSpanId: parent?.spanId ?? "",
      traceState: "",
      spanKind: parent ? "SPAN_KIND_CLIENT" : "SPAN_KIND_SERVER",
      statusCode: error ? "STATUS_CODE_ERROR" : "STATUS_CODE_UNSET",
      statusMessage: error ?? "",
      attributes,
      events: [],
      links: [],
    };
    this.sent.spans.push(span);
    return span;
  }

  /** Sends a point at once. Measure each series in order of time. */
  measure(
    metricType: "sum" | "gauge" | "histogram",
    name: string,
    unit: string,
    ts: number,
    value: number,
    attributes: Attributes = {},
  ): void {
    const series = JSON.stringify([name, attributes]);
    const last = this.#latest.get(series);
    const temporality = metricType === "gauge" ? undefined : this.temporality;
    const soFar = temporality === "cumulative" ? last : undefined;
    const point: MetricPoint = {
      emitter: this.#emitter,
      name,
      description: "",
      unit,
      metricType,
      temporality,
      monotonic: metricType === "sum",
      start: soFar?.start ?? millisToNanos(ts - 1000),
      time: millisToNanos(ts),
      attributes,
      value: (soFar?.value ?? 0) + value,
    };
    if (metricType === "histogram") {
      const counts = soFar?.detail?.bucketCounts as number[] | undefined ?? [0, ...BOUNDS.map(() => 0)];
      const bucket = BOUNDS.filter((bound) => bound < value).length;
      point.count = (soFar?.count ?? 0) + 1;
      point.detail = { bounds: BOUNDS, bucketCounts: counts.with(bucket, counts[bucket]! + 1) };
    }
    this.#latest.set(series, point);
    this.sent.points.push(point);
  }
}
