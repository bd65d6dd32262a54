import type { SessionState, Subagent, ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { ReplayService } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import type { SessionTotals } from "../../../proto/gen/tma1/v1/session_pb.ts";
import { clock, dayAndClock } from "../../kit/format.ts";
import { api } from "../../state/api.ts";
import { startOfDay } from "../../state/period.ts";
import { type Data, useData } from "../../state/use_data.ts";
import { gistOf } from "./gist.ts";
import { t } from "./strings.ts";

export const LIVE_POLL_MS = 2000;
export const replayApi = api(ReplayService);

/** Loads something about a session, and again whenever the session may have changed. */
export function useSessionData<Request extends object, Value>(
  { head, totals, live }: SessionState,
  load: (request: NoInfer<Request> & { sessionId: string }, options: { signal: AbortSignal }) => Promise<Value>,
  request: Request,
): Data<Value> {
  // While it is live the polling sees to changes, and a slow answer is not cut off by the next.
  const version = live || [head!.lastActivityAt, totals!.calls, totals!.toolCalls];
  const asked = { ...request, sessionId: head!.sessionId, version };
  return useData((asked, options) => load(asked, options), asked, { every: live ? LIVE_POLL_MS : undefined });
}

/** Undefined if none of its calls has a price. */
export function knownCost({ costUsd, unpricedCalls }: SessionTotals): number | undefined {
  return costUsd === 0 && unpricedCalls > 0 ? undefined : costUsd;
}

/** As in "Explore 2". Subagents are numbered in the order in which they began. */
export function threadName(subagents: readonly Subagent[], agentId: string | undefined): string {
  if (!agentId) return t.mainThread;
  const at = subagents.findIndex((subagent) => subagent.agentId === agentId);
  return at < 0 ? t.subagent : `${subagents[at]!.agentType ?? t.subagent} ${at + 1}`;
}

/** The time of day, with the day if the session ran over several. */
export function timeIn({ head }: SessionState, ts: number): string {
  return (startOfDay(head!.startedAt) === startOfDay(head!.lastActivityAt) ? clock : dayAndClock)(ts);
}

/** From the session's checkout, if it lies in there. */
export function shortPath({ head }: SessionState, path: string): string {
  const root = head!.root ?? head!.cwd;
  return root && path.startsWith(root) && /[\\/]/.test(path[root.length] ?? "") ? path.slice(root.length + 1) : path;
}

/** What a tool call worked on: its files or its command. */
export function subjectOf(session: SessionState, { action, command, paths, arguments: given = "" }: ToolStep): string {
  const files = paths.map((path) => shortPath(session, path)).join(", ");
  return action === "edit" && files || command || files || gistOf(given);
}

export function wentWrong({ outcome }: ToolStep): boolean {
  return outcome !== undefined && outcome !== "ok";
}
