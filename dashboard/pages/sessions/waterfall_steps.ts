import type { CallStep, SessionState } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { NEUTRAL, seriesColor } from "../../kit/colors.ts";
import type { Step } from "../../kit/waterfall_rows.ts";
import { t } from "./strings.ts";
import { startOf, type Turn } from "./turns.ts";
import { subjectOf, threadName, wentWrong } from "./use_session.ts";

export interface SessionStep extends Step {
  /** When it really began, and where the conversation has it. */
  ts: number;
  toolUseId?: string;
  agentId?: string;
}

export const COLORS = {
  request: seriesColor(0),
  untimed: `${seriesColor(0)}66`,
  tool: seriesColor(1),
  subagent: seriesColor(4),
  pause: seriesColor(2),
};

/** The turns end to end, without the pauses between them. A subagent's steps lie below the call that started it. */
export function stepsOf(session: SessionState, turns: readonly Turn[]): SessionStep[] {
  const steps: SessionStep[] = [];
  const threads = new Map<string, SessionStep>();
  let [skipped, reached] = [0, turns[0]?.start ?? 0];
  for (const turn of turns) {
    skipped += Math.max(0, turn.start - reached);
    reached = Math.max(reached, turn.end);
    const turnId = `turn.${turn.prompt?.id ?? 0}`;
    const placed = (step: Omit<SessionStep, "ts">): SessionStep => ({
      ...step,
      ts: step.start,
      start: step.start - skipped,
      end: step.end - skipped,
    });
    const label = turn.prompt?.text ?? t.beforePrompts;
    steps.push(placed({ id: turnId, label, start: turn.start, end: turn.end, color: NEUTRAL }));

    for (const step of deedsOf(session, turn).map(placed)) {
      const { agentId } = step;
      const thread = agentId === undefined ? undefined : threads.getOrInsertComputed(agentId, () => {
        const { task, toolUseId } = session.subagents.find((subagent) => subagent.agentId === agentId) ?? {};
        const parentId = turn.tools.some((tool) => tool.toolUseId === toolUseId) ? toolUseId : turnId;
        const name = threadName(session.subagents, agentId);
        return {
          ...step,
          id: `thread.${agentId}`,
          parentId,
          label: name,
          detail: task,
          color: COLORS.subagent,
          failed: false,
          untimed: false,
        };
      });
      if (thread) [thread.start, thread.end] = [Math.min(thread.start, step.start), Math.max(thread.end, step.end)];
      steps.push({ ...step, parentId: thread?.id ?? turnId });
    }
  }
  return [...steps, ...threads.values()];
}

function deedsOf(
  session: SessionState,
  { start, calls, tools, permissions, compactions }: Turn,
): Omit<SessionStep, "ts">[] {
  const ends = [...calls, ...tools.map(({ agentId, ts, endedAt = ts }) => ({ agentId, ts: endedAt }))];
  const endsOf = Map.groupBy(ends.sort((a, b) => a.ts - b.ts), ({ agentId }) => agentId);
  const stepBefore = ({ ts, agentId }: CallStep): number =>
    endsOf.get(agentId)!.findLast((end) => end.ts < ts)?.ts ?? (agentId ? ts : start);
  return [
    ...calls.map((call, at) => ({
      id: `call.${call.ts}.${at}`,
      agentId: call.agentId,
      label: call.model ?? t.request,
      detail: call.error ?? call.purpose,
      start: call.durationMs === undefined ? stepBefore(call) : startOf(call),
      end: call.ts,
      color: call.durationMs === undefined ? COLORS.untimed : COLORS.request,
      untimed: call.durationMs === undefined,
      failed: call.error !== undefined,
    })),
    ...tools.map((tool) => ({
      id: tool.toolUseId,
      toolUseId: tool.toolUseId,
      agentId: tool.agentId,
      label: tool.toolName ?? t.tool,
      detail: subjectOf(session, tool),
      start: tool.ts,
      end: tool.endedAt ?? tool.ts,
      color: COLORS.tool,
      failed: wentWrong(tool),
      untimed: tool.endedAt === undefined,
    })),
    ...([[permissions, t.askedPermission], [compactions, t.compacted]] as const).flatMap(([marks, label]) =>
      marks.map(({ id, agentId, ts, text }) => ({
        id,
        agentId,
        label,
        detail: text,
        start: ts,
        end: ts,
        color: COLORS.pause,
        untimed: true,
      }))
    ),
  ];
}
