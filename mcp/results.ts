/** The parts that several tools' results have. */
import * as v from "valibot";
import type { ConversationMessage, SessionHead, SessionTotals } from "../proto/gen/tma1/v1/session_pb.ts";

/** About 20,000 tokens. Claude Code refuses a result of more than 25,000. */
export const MAX_RESULT_CHARS = 64_000;

export const maybeText = v.optional(v.string());
export const maybeNumber = v.optional(v.number());
export const texts = v.array(v.string());

export function timeText(ts: number): string {
  return new Date(ts).toISOString();
}

/** A model does not know what time it is. */
function ageText(ts: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - ts) / 60_000));
  const parts = { d: Math.floor(minutes / 1440), h: Math.floor(minutes / 60) % 24, m: minutes % 60 };
  const largest = Object.entries(parts).filter(([, count]) => count > 0).slice(0, 2);
  return `${largest.map(([unit, count]) => count + unit).join(" ") || "under 1m"} ago`;
}

export function maybeTime(ts?: number): string | undefined {
  return ts === undefined ? undefined : timeText(ts);
}

/** As many of the first items as fit in `chars` of JSON, and never none. */
export function fitting<Item>(items: Item[], chars: number): Item[] {
  const over = items.findIndex((item) => (chars -= JSON.stringify(item).length) < 0);
  return over < 0 ? items : items.slice(0, Math.max(1, over));
}

/** The same for the last items. */
export function fittingLast<Item>(items: Item[], chars: number): Item[] {
  return fitting(items.toReversed(), chars).toReversed();
}

export const Head = v.object({
  session_id: v.string(),
  agent_source: v.string(),
  cwd: maybeText,
  git_branch: maybeText,
  started_at: v.string(),
  last_activity_at: v.string(),
  last_activity_ago: v.string(),
});

type HeadFacts = Pick<SessionHead, "sessionId" | "agentSource" | "cwd" | "gitBranch" | "startedAt" | "lastActivityAt">;

export function headOf(head: HeadFacts): v.InferOutput<typeof Head> {
  return {
    session_id: head.sessionId,
    agent_source: head.agentSource,
    cwd: head.cwd,
    git_branch: head.gitBranch,
    started_at: timeText(head.startedAt),
    last_activity_at: timeText(head.lastActivityAt),
    last_activity_ago: ageText(head.lastActivityAt),
  };
}

export const Effort = v.object({
  duration_minutes: v.number(),
  tool_call_count: v.number(),
  tokens_input: v.pipe(v.number(), v.description("With what was read from and written to the cache")),
  tokens_output: v.number(),
  cost_usd: v.pipe(maybeNumber, v.description("Absent if a model has no known price")),
});

export function effortOf(head: HeadFacts, totals?: SessionTotals): v.InferOutput<typeof Effort> {
  return {
    duration_minutes: Math.floor((head.lastActivityAt - head.startedAt) / 60_000),
    tool_call_count: totals?.toolCalls ?? 0,
    tokens_input: totals ? totals.inputTokens + totals.cacheReadTokens + totals.cacheCreationTokens : 0,
    tokens_output: totals?.outputTokens ?? 0,
    cost_usd: totals?.unpricedCalls === 0 ? Number(totals.costUsd.toFixed(4)) : undefined,
  };
}

export const Message = v.object({
  ts: v.string(),
  role: v.string(),
  message_type: v.string(),
  content: v.string(),
  model: maybeText,
  tool_name: maybeText,
  outcome: maybeText,
  agent_id: v.pipe(maybeText, v.description("The subagent")),
  truncated: v.optional(v.boolean()),
});

/** Leaves out what the agent's harness and tma1 put into a conversation. */
export const PARTICIPANTS = ["person", "model", "tool"];

export function roleOf(messageType: string): string {
  return messageType === "user" || messageType === "tool_result" ? "user" : "assistant";
}

export function messageOf(message: ConversationMessage): v.InferOutput<typeof Message> {
  return {
    ts: timeText(message.ts),
    role: roleOf(message.messageType),
    message_type: message.messageType,
    content: message.content,
    model: message.messageType === "assistant" ? message.model : undefined,
    tool_name: message.toolName,
    outcome: message.messageType === "tool_result" ? message.outcome : undefined,
    agent_id: message.agentId,
    truncated: message.truncated || undefined,
  };
}
