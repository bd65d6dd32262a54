import type { Event, InSession } from "../../perception/events.ts";
import { type LogRecord, nanosToMillis, type Span, type Telemetry } from "../../shared/telemetry.ts";
import { callOf, isModelCall } from "./calls.ts";
import { exchangeEvents, toolEvents } from "./conversation.ts";
import { conversationIn, conversationsOf } from "./conversation_ids.ts";
import { exchangeIn, exchangeLogged } from "./exchanges.ts";

/** What names no conversation is filed under its trace, until some span of the trace names one. */
export function readTelemetry({ logs, spans }: Pick<Telemetry, "logs" | "spans">): Event[] {
  const conversations = conversationsOf(spans);
  const requests = Map.groupBy(logs.filter(({ traceId }) => traceId), ({ traceId, spanId }) => traceId + spanId);
  return [
    ...spans.flatMap((span) => readSpan(span, conversations.get(span))),
    ...requests.values().flatMap(readLogs),
  ];
}

function readSpan(span: Span, conversation: string | undefined): Event[] {
  const { traceId } = span;
  const where: InSession = { ts: nanosToMillis(span.end), agentSource: "genai", sessionId: conversation ?? traceId };
  const calls = callOf(span, where);
  const request = { where, traceId, startedAt: nanosToMillis(span.start), model: calls[0]?.model };
  return [
    ...conversation === undefined ? [] : [{ kind: "trace", ...where, traceId } as const],
    ...calls,
    ...isModelCall(span) ? exchangeEvents(exchangeIn(span.attributes), request) : toolEvents(span, where),
  ];
}

/** The records of one request, in the order in which they were written. */
function readLogs(logs: LogRecord[]): Event[] {
  const [{ traceId, attributes, time }] = logs as [LogRecord];
  const exchanges = logs.map(exchangeLogged);
  const sessionId = conversationIn(attributes) ?? traceId;
  return exchangeEvents(
    { input: exchanges.flatMap(({ input }) => input), output: exchanges.flatMap(({ output }) => output) },
    {
      where: { ts: nanosToMillis(logs.at(-1)!.time), agentSource: "genai", sessionId },
      traceId,
      startedAt: nanosToMillis(time),
    },
  );
}
