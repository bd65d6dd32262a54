import type { AdviceEvent } from "../perception/events.ts";

/** The reply that Claude Code and Codex both take. Plain text would not reach the model after a tool call. */
export function envelopeReply(hookEventName: string, advice: AdviceEvent): string {
  return blockReply(advice) ??
    JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: advice.text } });
}

/** How every agent is kept from ending its turn, if that is what the advice does. */
export function blockReply({ channel, text }: AdviceEvent): string | undefined {
  return channel === "stop_block" ? JSON.stringify({ decision: "block", reason: text }) : undefined;
}
