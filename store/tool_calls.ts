import type { ToolEvent } from "../perception/events.ts";
import { clipText } from "../shared/clip.ts";
import { byAuthority, filledFrom } from "./merge_rows.ts";
import type { RowOf } from "./table.ts";
import type { toolCalls } from "./tables.ts";

export type ToolCallRow = RowOf<typeof toolCalls>;

const ERROR_SUMMARY_CHARS = 400;
/** An id this long is random, so that a fork's copy of the call is the same call. Shorter ones repeat by chance. */
const UNIQUE_ID_CHARS = 24;
/** Sources differ in how much they can tell: a later outcome here says more than an earlier one. */
const OUTCOMES = [undefined, "ok", "failed", "interrupted", "denied"];

export function toolKeyOf(sessionId: string, toolUseId: string): string {
  return toolUseId.length >= UNIQUE_ID_CHARS ? toolUseId : `${sessionId}/${toolUseId}`;
}

export function toolCallPart(event: ToolEvent, toolUseId: string, host: string): ToolCallRow {
  const { ts, agentSource, sessionId, agentId, outcome, output, paths } = event;
  return {
    ts,
    agentSource,
    sessionId,
    agentId,
    host,
    toolKey: toolKeyOf(sessionId, toolUseId),
    origin: event.origin,
    toolUseId,
    matchId: event.matchId,
    toolName: event.toolName,
    action: event.action,
    filePath: paths?.[0],
    paths: paths?.length ? JSON.stringify(paths) : undefined,
    command: event.command,
    outcome,
    exitCode: event.exitCode,
    endedAt: outcome && ts,
    durationMs: event.durationMs,
    errorSummary: outcome !== "ok" && output ? clipText(output, ERROR_SUMMARY_CHARS) : undefined,
  };
}

export function mergeToolCalls(a: ToolCallRow, b: ToolCallRow): ToolCallRow {
  const merged = byAuthority(a, b) <= 0 ? filledFrom(a, b) : filledFrom(b, a);
  merged.outcome = OUTCOMES[Math.max(OUTCOMES.indexOf(a.outcome), OUTCOMES.indexOf(b.outcome))];
  if (a.endedAt !== undefined && b.endedAt !== undefined) merged.endedAt = Math.min(a.endedAt, b.endedAt);
  return merged;
}
