import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import { exchangeIn, exchangeLogged } from "../../adapters/genai/exchanges.ts";
import type { Turn } from "../../adapters/genai/turns.ts";
import type { SpanDetailSchema, SpanMessageSchema, TelemetryService } from "../../proto/gen/tma1/v1/telemetry_pb.ts";
import type { Span } from "../../shared/telemetry.ts";
import type { Reader } from "../../store/engine.ts";
import { metricChart } from "../../store/reports/metrics/chart.ts";
import { listMetrics } from "../../store/reports/metrics/list.ts";
import { listTraces } from "../../store/reports/traces/list.ts";
import { type StoredSpan, storedSpan, trace } from "../../store/reports/traces/trace.ts";
import { within } from "./within.ts";

const TRACES = { usual: 50, max: 500 };

export function telemetryService(reader: Reader): ServiceImpl<typeof TelemetryService> {
  return {
    listTraces: ({ filter = {}, ...page }) =>
      listTraces(reader, filter, { ...page, limit: within(TRACES, page.limit) }),
    getTrace: async ({ traceId }) => await trace(reader, traceId.toLowerCase()) ?? missing(`trace "${traceId}"`),
    getSpan: async (ids) => detailOf(await storedSpan(reader, ids) ?? missing(`span "${ids.spanId}"`)),
    listMetrics: async ({ filter = {} }) => ({ metrics: await listMetrics(reader, filter) }),
    getMetricChart: ({ filter = {}, edges, ...choice }) => metricChart(reader, filter, edges, choice),
  };
}

function missing(what: string): never {
  throw new ConnectError(`There is no ${what}.`, Code.NotFound);
}

function detailOf(span: StoredSpan): MessageInitShape<typeof SpanDetailSchema> {
  const events: Span["events"] = JSON.parse(span.spanEvents);
  const links: Span["links"] = JSON.parse(span.spanLinks);
  const logs = span.logs.map((log) => ({ ...log, attributes: JSON.parse(log.attributes) }));
  const own = exchangeIn(JSON.parse(span.attributes));
  const logged = [...events.map(({ attributes }) => exchangeIn(attributes)), ...logs.map(exchangeLogged)];
  const turns = (side: "input" | "output"): Turn[] =>
    own[side].length > 0 ? own[side] : logged.flatMap((exchange) => exchange[side]);
  return {
    kind: span.spanKind.replace("SPAN_KIND_", "").toLowerCase(),
    statusMessage: span.statusMessage,
    scope: `${span.scopeName} ${span.scopeVersion}`.trim(),
    attributes: span.attributes,
    resourceAttributes: span.resourceAttributes,
    events: [
      ...events.map(({ name, time, attributes }) => ({
        ts: Date.parse(time),
        name,
        attributes: JSON.stringify(attributes),
      })),
      ...span.logs.map(({ eventName, ...log }) => ({ ...log, name: eventName })),
    ].sort((a, b) => a.ts - b.ts),
    linkedTraceIds: [...new Set(links.map(({ traceId }) => traceId))],
    conversation: [...messagesOf(turns("input"), "user"), ...messagesOf(turns("output"), "assistant")],
  };
}

function messagesOf(turns: Turn[], usualRole: string): MessageInitShape<typeof SpanMessageSchema>[] {
  return turns.flatMap(({ role = usualRole, parts }) =>
    parts.map((part) => ({
      ...part,
      role,
      content: part.type === "tool_use" ? JSON.stringify(part.input ?? {}) : part.content,
    }))
  );
}
