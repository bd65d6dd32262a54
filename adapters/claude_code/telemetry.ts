import * as v from "valibot";
import type { CallEvent, Event, InSession, ToolEvent } from "../../perception/events.ts";
import { type LogRecord, nanosToMillis, type Span, type Telemetry } from "../../shared/telemetry.ts";
import { amount, id, maybe, maybeText } from "../common/fields.ts";
import { identifyCall } from "./calls.ts";

/** An `api_request` or `api_error` log record and an `llm_request` span use the same names. */
const Request = v.object({
  "session.id": v.fallback(id, "unknown"),
  "gen_ai.response.id": maybe(id),
  "event.sequence": maybe(amount),
  request_id: maybe(id),
  agent_id: maybe(id),
  model: maybeText,
  speed: maybeText,
  query_source: maybeText,
  error: maybeText,
  status_code: maybe(amount),
  input_tokens: maybe(amount),
  cache_read_tokens: maybe(amount),
  cache_creation_tokens: maybe(amount),
  cache_creation_1h_tokens: maybe(amount),
  output_tokens: maybe(amount),
  duration_ms: maybe(amount),
  ttft_ms: maybe(amount),
  context_window_size: maybe(amount),
});

const ToolResult = v.object({
  "session.id": id,
  tool_use_id: id,
  agent_id: maybe(id),
  tool_name: maybeText,
  success: v.pipe(v.unknown(), v.transform((value) => String(value) === "true")),
  duration_ms: maybe(amount),
});

export function readTelemetry({ logs, spans }: Pick<Telemetry, "logs" | "spans">): Event[] {
  return [...logs.flatMap(readLog), ...spans.filter(({ name }) => name === "claude_code.llm_request").map(readSpan)];
}

function readLog(log: LogRecord): Event[] {
  const ts = nanosToMillis(log.time);
  switch (String(log.attributes["event.name"] ?? log.body).replace("claude_code.", "")) {
    case "api_request":
      return [report(log, { ts, origin: "log", failed: false })];
    case "api_error":
      return [report(log, { ts, origin: "log", failed: true })];
    case "tool_result":
      return toolEnd(log, ts);
    default:
      return [];
  }
}

function readSpan(span: Span): CallEvent {
  return report(span, { ts: nanosToMillis(span.end), origin: "span", failed: span.statusCode === "STATUS_CODE_ERROR" });
}

function report(record: LogRecord | Span, seen: { ts: number; origin: "log" | "span"; failed: boolean }): CallEvent {
  const request = v.parse(Request, record.attributes);
  const { ts, origin, failed } = seen;
  const where: InSession = {
    ts,
    agentSource: "claude_code",
    sessionId: request["session.id"],
    agentId: request.agent_id,
  };
  const own = "time" in record ? [record.time, request["event.sequence"], request.output_tokens] : [record.spanId];
  return identifyCall({
    kind: "call",
    ...where,
    origin,
    model: request.model,
    provider: "anthropic",
    serviceTier: request.speed === "fast" ? "fast" : undefined,
    inputTokens: request.input_tokens,
    cacheReadTokens: request.cache_read_tokens ?? (failed ? undefined : 0),
    cacheCreationTokens: request.cache_creation_tokens ?? (failed ? undefined : 0),
    cacheCreation1hTokens: request.cache_creation_1h_tokens,
    outputTokens: request.output_tokens,
    durationMs: request.duration_ms,
    ttftMs: request.ttft_ms,
    contextWindow: request.context_window_size,
    purpose: purposeOf(request.query_source),
    error: failed ? [request.status_code, request.error ?? "error"].join(" ").trim() : undefined,
  }, {
    requestId: request.request_id,
    messageId: request["gen_ai.response.id"],
    recordId: [where.sessionId, ...own].join(":"),
  });
}

/** The conversation's own calls come from `sdk`, `repl_main_thread…` and `agent:…`. */
export function purposeOf(querySource?: string): string | undefined {
  if (querySource === undefined || /^(sdk|repl_main_thread|agent)/.test(querySource)) return undefined;
  return querySource === "compact" ? "compaction" : querySource;
}

function toolEnd(log: LogRecord, ts: number): ToolEvent[] {
  const { success, output: result } = v.safeParse(ToolResult, log.attributes);
  if (!success) return [];
  return [{
    kind: "tool",
    ts,
    agentSource: "claude_code",
    sessionId: result["session.id"],
    agentId: result.agent_id,
    origin: "log",
    toolUseId: result.tool_use_id,
    // The record hides the names of MCP tools.
    toolName: result.tool_name === "mcp_tool" ? undefined : result.tool_name,
    outcome: result.success ? "ok" : "failed",
    durationMs: result.duration_ms,
  }];
}
