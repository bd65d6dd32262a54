import * as v from "valibot";
import type { InSession, ToolEvent } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import type { Hook, HookRequest } from "../adapter.ts";
import { amount, maybe, maybeText } from "../common/fields.ts";
import { commonHook, HookPayload, resultOf } from "../common/hook.ts";
import { isTypedByPerson } from "./prompts.ts";
import { describeCall, describeError } from "./tools.ts";

const ToolResponse = v.fallback(
  v.object({
    stdout: maybeText,
    stderr: maybeText,
    error: maybeText,
    interrupted: maybe(v.boolean()),
    isError: maybe(v.boolean()),
    is_error: maybe(v.boolean()),
    success: maybe(v.boolean()),
    exitCode: maybe(amount),
    code: maybe(amount),
    backgroundTaskId: maybeText,
  }),
  {},
);

export function parseHook({ payload: body, receivedAt: ts }: HookRequest): Hook {
  const payload = v.parse(HookPayload, body);
  // Hooks that name no window may still name the model, whose suffix chooses the large one.
  if (/\[1m\]$/i.test(payload.model ?? "")) payload.context_window ??= { context_window_size: 1_000_000 };
  const where: InSession = { ts, agentSource: "claude_code", sessionId: payload.session_id, agentId: payload.agent_id };
  const automatic = payload.prompt !== undefined && !isTypedByPerson(payload.prompt);
  return commonHook(payload, { where, tool: toolEvent(payload, where, resultOf(payload)), automatic });
}

function toolEvent(payload: HookPayload, where: InSession, result = ""): ToolEvent | undefined {
  if (payload.tool_name === undefined) return undefined;
  const call: ToolEvent = {
    kind: "tool",
    ...where,
    origin: "hook",
    toolUseId: payload.tool_use_id,
    ...describeCall(payload.tool_name, payload.tool_input, payload.cwd),
  };
  const ended = (end: Partial<ToolEvent>): ToolEvent => (
    { ...call, durationMs: payload.duration_ms, outputDigest: digest(result), ...end }
  );

  switch (payload.hook_event_name) {
    case "PreToolUse":
      return call;
    case "PostToolUse":
      return ended(describeResponse(payload.tool_response, call));
    case "PostToolUseFailure":
      return ended(payload.is_interrupt ? { outcome: "interrupted" } : describeError(result));
    case "PermissionDenied":
      return ended({ outcome: "denied" });
  }
}

function describeResponse(body: unknown, call: ToolEvent): Partial<ToolEvent> {
  const response = v.parse(ToolResponse, body);
  // For other tools `code` is something else, such as an HTTP status.
  const exitCode = response.exitCode ?? (call.action === "shell" ? response.code : undefined);
  const failed = response.isError || response.is_error || response.success === false || response.error || exitCode;
  return {
    outcome: response.interrupted ? "interrupted" : failed ? "failed" : "ok",
    exitCode,
    output: [response.stdout, response.stderr, response.error].filter(Boolean).join("\n") || undefined,
    background: call.background || response.backgroundTaskId !== undefined || undefined,
  };
}
