/** The hook protocol that Claude Code and Codex share. */
import * as v from "valibot";
import type { ActivityEvent, AdviceEvent, Channel, Event, InSession, ToolEvent } from "../../perception/events.ts";
import type { Hook } from "../adapter.ts";
import { amount, id, maybe, maybeText } from "./fields.ts";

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

export const HookPayload = v.looseObject({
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
export type HookPayload = v.InferOutput<typeof HookPayload>;

/** What an agent's own adapter makes of a payload. */
export interface HookReading {
  where: InSession;
  tool?: ToolEvent;
  /** True for a prompt that no person typed. */
  automatic: boolean;
}

export function commonHook(payload: HookPayload, { where, tool, automatic }: HookReading): Hook {
  const { hook_event_name: name, cwd } = payload;
  const { ts, agentSource, sessionId } = where;
  const activity = activityEvent(payload, where, automatic);
  if (tool?.outcome && tool.outcome !== "ok" && name === "PostToolUse") activity.eventType = "PostToolUseFailure";

  const title = activity.trigger === undefined && name === "UserPromptSubmit" ? payload.prompt : undefined;
  const events: Event[] = [{ kind: "session", ts, agentSource, sessionId, cwd, title }, activity];
  const channel = CHANNELS.get(name);
  return {
    events: tool ? [...events, tool] : events,
    transcriptPath: payload.transcript_path,
    opening: channel && { ...where, channel, toolUseId: payload.tool_use_id, alreadyBlocked: payload.stop_hook_active },
    reply: (advice) => envelopeReply(name, advice),
  };
}

/** What the tool answered, or why it failed. */
export function resultOf({ error, tool_response: response }: HookPayload): string | undefined {
  return error ?? (typeof response === "string" ? response : JSON.stringify(response));
}

function activityEvent(payload: HookPayload, where: InSession, automatic: boolean): ActivityEvent {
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
      toolResult: payload.tool_name && resultOf(payload),
      notificationType: payload.notification_type,
      cwd: payload.cwd,
      transcriptPath: payload.transcript_path,
      permissionMode: payload.permission_mode,
      metadata: Object.fromEntries(Object.entries(payload).filter(([field]) => !Object.hasOwn(COLUMNS, field))),
    },
  };
}

/** The reply that Claude Code and Codex both take. Plain text would not reach the model after a tool call. */
function envelopeReply(hookEventName: string, advice: AdviceEvent): string {
  return blockReply(advice) ??
    JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: advice.text } });
}

/** How every agent is kept from ending its turn, if that is what the advice does. */
export function blockReply({ channel, text }: AdviceEvent): string | undefined {
  return channel === "stop_block" ? JSON.stringify({ decision: "block", reason: text }) : undefined;
}
