import {
  type ResourceSpans,
  type Span as WireSpan,
  Span_SpanKindSchema,
} from "../../proto/gen/opentelemetry/proto/trace/v1/trace_pb.ts";
import type { Emitter, Span } from "../../shared/telemetry.ts";
import { emittersOf, isStorableTime, type Reject, TIME_OUT_OF_RANGE, toAttributes, toId, toRfc3339 } from "./values.ts";

const STATUS_CODES = ["STATUS_CODE_UNSET", "STATUS_CODE_OK", "STATUS_CODE_ERROR"] as const;

export function flattenSpans(resources: ResourceSpans[], reject: Reject): Span[] {
  const spans: Span[] = [];
  for (const resource of resources) {
    const emitterOf = emittersOf(resource);
    for (const scope of resource.scopeSpans) {
      const emitter = emitterOf(scope);
      for (const wire of scope.spans) {
        const span = toSpan(wire, emitter);
        if (!span.traceId) reject("a span's trace_id is not 16 bytes, or is all zeros");
        else if (!span.spanId) reject("a span's span_id is not 8 bytes, or is all zeros");
        else if (![0, 8].includes(wire.parentSpanId.length)) reject("a span's parent_span_id is not 8 bytes");
        else if (!isStorableTime(span.start) || !isStorableTime(span.end)) reject(TIME_OUT_OF_RANGE);
        else spans.push(span);
      }
    }
  }
  return spans;
}

function toSpan(span: WireSpan, emitter: Emitter): Span {
  return {
    emitter,
    start: span.startTimeUnixNano,
    end: span.endTimeUnixNano,
    traceId: toId(span.traceId, 16),
    spanId: toId(span.spanId, 8),
    parentSpanId: toId(span.parentSpanId, 8),
    traceState: span.traceState,
    name: span.name,
    spanKind: Span_SpanKindSchema.value[span.kind]?.name ?? "SPAN_KIND_UNSPECIFIED",
    statusCode: STATUS_CODES[span.status?.code ?? 0] ?? "STATUS_CODE_UNSET",
    statusMessage: span.status?.message ?? "",
    attributes: toAttributes(span.attributes),
    events: span.events.map((event) => ({
      name: event.name,
      time: toRfc3339(event.timeUnixNano),
      attributes: toAttributes(event.attributes),
    })),
    links: span.links.map((link) => ({
      traceId: toId(link.traceId, 16),
      spanId: toId(link.spanId, 8),
      traceState: link.traceState,
      attributes: toAttributes(link.attributes),
    })),
  };
}
