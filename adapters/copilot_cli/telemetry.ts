import type { CallEvent, Event, InSession, ToolEvent } from "../../perception/events.ts";
import { nanosToMillis, type Span, type Telemetry } from "../../shared/telemetry.ts";
import { describeTool } from "../common/describe_tool.ts";
import { id, integer } from "../common/fields.ts";
import { pick, pickText, spanCall, spanCounts, spanError, spanMillis } from "../common/genai_span.ts";
import { unnest } from "../common/token_counts.ts";
import { failureScope, responseKey, sessionIdOf } from "./ids.ts";
import { TOOLS } from "./tools.ts";

const HASHED_NAME = /^[\da-f]{64}\b/;

/** An `invoke_agent` span only repeats the usage of its `chat` spans. */
export function readTelemetry({ spans }: Pick<Telemetry, "spans">): Event[] {
  return spans.flatMap((span): Event[] => {
    const sessionId = sessionIdOf(pick(span.attributes, id, "gen_ai.conversation.id") ?? span.traceId);
    const where: InSession = { ts: nanosToMillis(span.end), agentSource: "copilot_cli", sessionId };
    const operation = span.attributes["gen_ai.operation.name"];
    return operation === "chat" ? [modelCall(span, where)] : operation === "execute_tool" ? toolEnd(span, where) : [];
  });
}

function modelCall(span: Span, where: InSession): CallEvent {
  const call = { ...spanCall(span), ...where, ...unnest(spanCounts(span.attributes)) };
  if (call.error !== undefined) return { ...call, scope: failureScope(where.sessionId) };
  const responseId = pick(span.attributes, id, "gen_ai.response.id");
  const callId = responseId ? responseKey(where.sessionId, responseId, call.outputTokens) : call.callId;
  return { ...call, callId, scope: where.sessionId };
}

function toolEnd(span: Span, where: InSession): ToolEvent[] {
  const toolUseId = pick(span.attributes, id, "gen_ai.tool.call.id");
  const name = pickText(span.attributes, "gen_ai.tool.name");
  const toolName = name && !HASHED_NAME.test(name) ? name : undefined;
  const exitCode = pick(span.attributes, integer, "process.exit.code");
  const outcome = exitCode || spanError(span) !== undefined ? "failed" : "ok";
  const action = toolName === undefined ? undefined : describeTool(TOOLS, toolName, {}).action;
  const facts = { toolUseId, toolName, action, exitCode, durationMs: spanMillis(span) };
  return toolUseId === undefined ? [] : [{ kind: "tool", ...where, origin: "span", outcome, ...facts }];
}
