import * as v from "valibot";
import type { ActivityEvent, Channel, Event, InSession, ToolEvent } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import type { Hook, HookRequest } from "../adapter.ts";
import { amount, id, maybe, maybeText } from "../fields.ts";
import { envelopeReply } from "../hook_reply.ts";
import { isTypedByPerson } from "./prompts.ts";
import { describeCall, describeError } from "./tools.ts";

/** The events whose reply reaches the model. PreCompact's would be rejected, and SubagentStop's forces a call. */
const CHANNELS = new Map<string, Channel>([
  ["SessionStart", "session_start"],
  ["UserPromptSubmit", "user_prompt_submit"],
  ["PostToolUse", "post_tool_use"],
  ["PostToolUseFailure", "post_tool_use"],
  ["Stop", "stop_block"],
]);

/** The fields that have a column of their own. All others are kept as metadata. */
const COLUMNS = {
  hook_event_name: id,
  session_id: id,
  transcript_path: maybeText,
  cwd: maybeText,
  agent_id: maybe(id),
  agent_type: maybeText,
  permission_mode: maybeText,
  notification_type: maybeText,
  message: maybeText,
  tool_name: maybeText,
  tool_use_id: maybe(id),
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
};

const Payload = v.looseObject({
  ...COLUMNS,
  source: maybeText,
  trigger: maybeText,
  prompt: maybeText,
  last_assistant_message: maybeText,
  model: maybeText,
  context_window: maybe(v.object({ context_window_size: amount })),
  stop_hook_active: maybe(v.boolean()),
  error: maybeText,
  is_interrupt: maybe(v.boolean()),
  duration_ms: maybe(amount),
});
type Payload = v.InferOutput<typeof Payload>;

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
  const payload = v.parse(Payload, body);
  const { hook_event_name: name, session_id: sessionId, cwd } = payload;
  const where: InSession = { ts, agentSource: "claude_code", sessionId, agentId: payload.agent_id };
  const response = payload.tool_response;
  const result = payload.error ?? (typeof response === "string" ? response : JSON.stringify(response));
  const tool = toolEvent(payload, where, result);
  const activity = activityEvent(payload, where, result);
  if (tool?.outcome && tool.outcome !== "ok" && name === "PostToolUse") activity.eventType = "PostToolUseFailure";

  const title = activity.trigger === undefined && name === "UserPromptSubmit" ? payload.prompt : undefined;
  const events: Event[] = [{ kind: "session", ts, agentSource: "claude_code", sessionId, cwd, title }, activity];
  const channel = CHANNELS.get(name);
  return {
    events: tool ? [...events, tool] : events,
    transcriptPath: payload.transcript_path,
    opening: channel && { ...where, channel, toolUseId: payload.tool_use_id, alreadyBlocked: payload.stop_hook_active },
    reply: (advice) => envelopeReply(name, advice),
  };
}

function activityEvent(payload: Payload, where: InSession, toolResult?: string): ActivityEvent {
  const automatic = payload.prompt !== undefined && !isTypedByPerson(payload.prompt);
  return {
    kind: "activity",
    ...where,
    origin: "hook",
    eventType: payload.hook_event_name,
    trigger: automatic ? "system" : payload.source ?? payload.trigger,
    agentType: payload.agent_type,
    toolName: payload.tool_name,
    toolUseId: payload.tool_use_id,
    model: payload.model,
    contextWindow: payload.context_window?.context_window_size,
    message: payload.prompt ?? payload.last_assistant_message ?? payload.message,
    detail: {
      toolInput: payload.tool_input,
      toolResult: payload.tool_name && toolResult,
      notificationType: payload.notification_type,
      cwd: payload.cwd,
      transcriptPath: payload.transcript_path,
      permissionMode: payload.permission_mode,
      metadata: Object.fromEntries(Object.entries(payload).filter(([field]) => !Object.hasOwn(COLUMNS, field))),
    },
  };
}

function toolEvent(payload: Payload, where: InSession, result = ""): ToolEvent | undefined {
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
  const exitCode = call.action === "shell" ? response.exitCode ?? response.code : undefined;
  const failed = response.isError || response.is_error || response.success === false || response.error || exitCode;
  return {
    outcome: response.interrupted ? "interrupted" : failed ? "failed" : "ok",
    exitCode,
    output: [response.stdout, response.stderr, response.error].filter(Boolean).join("\n") || undefined,
    background: call.background || response.backgroundTaskId !== undefined || undefined,
  };
}
