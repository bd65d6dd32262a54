import { digest } from "../shared/digest.ts";
import { type Emitter, nanosToMillis, type Telemetry } from "../shared/telemetry.ts";
import { conversationOf } from "./data/conversation_of.ts";
import type { RowOf } from "./table.ts";
import type { otlpLogs, otlpPoints, otlpSpans } from "./tables.ts";

export interface TelemetryRows {
  logs: RowOf<typeof otlpLogs>[];
  spans: RowOf<typeof otlpSpans>[];
  points: RowOf<typeof otlpPoints>[];
}

type EmitterColumns = Record<keyof Emitter | "host", string>;

/** One export as rows. It is apart from the store so that it can run on the thread that decoded the export. */
export function telemetryRows({ logs, spans, points }: Telemetry, host: string): TelemetryRows {
  const emitters = new Map<Emitter, { columns: EmitterColumns; mark: string }>();
  const describe = (emitter: Emitter): { columns: EmitterColumns; mark: string } =>
    emitters.getOrInsertComputed(emitter, () => {
      const resourceAttributes = JSON.stringify(emitter.resourceAttributes);
      const columns = {
        ...emitter,
        host,
        resourceAttributes,
        scopeAttributes: JSON.stringify(emitter.scopeAttributes),
      };
      return { columns, mark: digest(JSON.stringify(emitter)) };
    });

  // Logs and points have no ids, so a retry is known by its content. Twins within one export are distinct records.
  const occurrences = new Map<string, number>();
  const identified = <Own extends object>(emitter: Emitter, own: Own): Own & EmitterColumns & { recordId: string } => {
    const { columns, mark } = describe(emitter);
    const content = digest(`${mark}\0${Object.values(own).join("\0")}`);
    const earlier = occurrences.get(content) ?? 0;
    occurrences.set(content, earlier + 1);
    return Object.assign(own, columns, { recordId: earlier === 0 ? content : `${content}.${earlier}` });
  };

  return {
    logs: tiedToExport(logs.map((log) =>
      identified(log.emitter, {
        ts: log.time,
        observedAt: log.observedTime,
        traceId: log.traceId,
        spanId: log.spanId,
        traceFlags: log.flags,
        severityText: log.severityText,
        severityNumber: log.severityNumber,
        eventName: log.eventName,
        body: typeof log.body === "string" ? log.body : log.body === null ? "" : JSON.stringify(log.body),
        attributes: JSON.stringify(log.attributes),
        conversationId: conversationOf(log),
      })
    )),
    spans: spans.map((span) => ({
      ...describe(span.emitter).columns,
      ts: span.start,
      endedAt: span.end,
      durationNano: Math.max(0, Number(span.end - span.start)),
      traceId: span.traceId,
      spanId: span.spanId,
      parentSpanId: span.parentSpanId || undefined,
      traceState: span.traceState,
      spanName: span.name,
      spanKind: span.spanKind,
      statusCode: span.statusCode,
      statusMessage: span.statusMessage,
      attributes: JSON.stringify(span.attributes),
      conversationId: conversationOf(span),
      spanEvents: JSON.stringify(span.events),
      spanLinks: JSON.stringify(span.links),
    })),
    points: points.map((point) =>
      identified(point.emitter, {
        ts: nanosToMillis(point.time),
        startedAt: nanosToMillis(point.start),
        metricName: point.name,
        description: point.description,
        unit: point.unit,
        metricType: point.metricType,
        temporality: point.temporality,
        monotonic: point.monotonic,
        value: point.value,
        count: point.count,
        attributes: JSON.stringify(point.attributes),
        conversationId: conversationOf(point),
        detail: point.detail && JSON.stringify(point.detail),
      })
    ),
  };
}

/** Records with no time are alike whenever their event recurs, so only the whole export tells a retry. */
function tiedToExport(logs: TelemetryRows["logs"]): TelemetryRows["logs"] {
  if (logs.every(({ ts }) => ts !== 0n)) return logs;
  const whole = digest(logs.map(({ recordId }) => recordId).join());
  return logs.map((log, index) => log.ts === 0n ? { ...log, recordId: `${whole}.${index}` } : log);
}
