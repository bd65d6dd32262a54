import type { AdviceEvent, Event } from "../../perception/events.ts";
import { shortId } from "../../perception/session.ts";

export interface ReplayReport {
  toolCalls: number;
  /** How often each rule spoke. */
  findings: Record<string, number>;
  told: Told[];
}

interface Told extends Omit<AdviceEvent, "kind" | "sections"> {
  /** How many tool calls its session had begun by then. */
  afterToolCalls: number;
}

const MOMENTS = {
  session_start: "at the start",
  user_prompt_submit: "with a prompt",
  post_tool_use: "mid-turn",
  stop_block: "blocking Stop",
};

export function replayReport(events: Event[], advice: AdviceEvent[]): ReplayReport {
  const starts = new Map<string, Map<string | undefined, number>>();
  for (const event of events) {
    if (event.kind === "tool") starts.getOrInsert(event.sessionId, new Map()).getOrInsert(event.toolUseId, event.ts);
  }
  const findings: ReplayReport["findings"] = {};
  for (const { kind } of advice.flatMap((one) => one.findings)) findings[kind] = (findings[kind] ?? 0) + 1;
  return {
    toolCalls: starts.values().reduce((sum, calls) => sum + calls.size, 0),
    findings,
    told: advice.map(({ kind: _kind, sections: _sections, ...told }) => ({
      ...told,
      afterToolCalls: starts.get(told.sessionId)?.values().reduce((sum, ts) => sum + Number(ts <= told.ts), 0) ?? 0,
    })),
  };
}

export function reportText({ toolCalls, findings, told }: ReplayReport): string {
  const entries = told.map(({ ts, sessionId, agentId, channel, afterToolCalls, text }) => {
    const who = `session ${shortId(sessionId)}${agentId === undefined ? "" : `, subagent ${shortId(agentId)}`}`;
    const after = afterToolCalls > 0 ? `, after tool call ${afterToolCalls}` : "";
    return `${new Date(ts).toISOString()}  ${who}  ${MOMENTS[channel]}${after}\n${text}\n\n`;
  });
  const counts = Object.entries(findings).map(([kind, count]) => `${kind} ×${count}`);
  return `${entries.join("")}Tool calls: ${toolCalls}. Findings: ${counts.join(", ") || "none"}.\n`;
}
