import * as v from "valibot";
import type { CallEvent, Event, InSession, ToolEvent } from "../../perception/events.ts";
import { type LogRecord, nanosToMillis, type Telemetry } from "../../shared/telemetry.ts";
import { fromJson } from "../common/content.ts";
import { amount, id, maybe, maybeText } from "../common/fields.ts";
import { withOutput } from "../common/line_events.ts";
import { unnest } from "../common/token_counts.ts";
import { CARRIERS, describeCall, qualifiedName, readResult } from "./tools.ts";

const Fields = v.object({
  "event.name": v.string(),
  "conversation.id": id,
  model: maybeText,
  duration_ms: maybe(amount),
  input_token_count: maybe(amount),
  cached_token_count: maybe(amount),
  cache_write_token_count: maybe(amount),
  output_token_count: maybe(amount),
  reasoning_token_count: maybe(amount),
  ttft_ms: maybe(amount),
  "error.message": maybeText,
  "http.response.status_code": maybe(amount),
  call_id: maybe(id),
  tool_name: maybeText,
  tool_namespace: maybeText,
  arguments: maybeText,
  output: maybeText,
  success: v.optional(v.unknown()),
});
type Fields = v.InferOutput<typeof Fields>;

/** Only logs are read: the spans repeat their usage. */
export function readTelemetry({ logs }: Pick<Telemetry, "logs">): Event[] {
  return logs.flatMap(readLog);
}

function readLog(log: LogRecord): Event[] {
  const { success, output: fields } = v.safeParse(Fields, log.attributes);
  if (!success) return [];
  const threadId = fields["conversation.id"];
  const where: InSession = { ts: nanosToMillis(log.time), agentSource: "codex", sessionId: threadId };
  const call: CallEvent = {
    kind: "call",
    ...where,
    origin: "log",
    callId: [threadId, log.time, fields.input_token_count].join(":"),
    model: fields.model,
  };

  switch (fields["event.name"]) {
    case "codex.sse_event":
    case "codex.api_request":
    case "codex.websocket_request":
      return fields.input_token_count === undefined ? failure(call, fields) : [answered(call, fields)];
    case "codex.tool_result":
      return toolEnd(where, fields);
    default:
      return [];
  }
}

/** The record has no response id, so it counts only until the thread's calls are known by theirs. */
function answered(call: CallEvent, fields: Fields): CallEvent {
  const usage = unnest({
    input: fields.input_token_count,
    cacheRead: fields.cached_token_count,
    cacheWrite: fields.cache_write_token_count,
    output: fields.output_token_count,
    reasoning: fields.reasoning_token_count,
  });
  return { ...call, ...usage, ttftMs: fields.ttft_ms, scope: fields["conversation.id"], standIn: 1 };
}

/** Rollouts have no failed calls. A stream that breaks is logged for the event and again, with no duration, for the call. */
function failure(call: CallEvent, fields: Fields): CallEvent[] {
  const { "http.response.status_code": status, "error.message": message, duration_ms: durationMs } = fields;
  if (message === undefined && (status ?? 0) < 400) return [];
  if (fields["event.name"] === "codex.sse_event" && durationMs !== undefined) return [];
  return [{ ...call, durationMs, error: [status, message].join(" ").trim() }];
}

function toolEnd(where: InSession, fields: Fields): ToolEvent[] {
  const { call_id: toolUseId, tool_name: name, duration_ms: durationMs } = fields;
  if (toolUseId === undefined || name === undefined) return [];
  const toolName = qualifiedName(name, fields.tool_namespace);
  if (CARRIERS.has(toolName)) return [];
  // The record has no working directory, so it cannot tell every path.
  const { paths: _, ...call } = describeCall(toolName, fromJson(fields.arguments));
  const { end, output } = readResult(fields.output ?? "");
  if (String(fields.success) === "false" && end.outcome === "ok") end.outcome = "failed";
  const facts = end.outcome ? withOutput({ ...call, ...end, durationMs }, output) : call;
  return [{ kind: "tool", ...where, origin: "log", toolUseId, ...facts }];
}
