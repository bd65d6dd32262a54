import { basename, dirname } from "node:path";
import * as v from "valibot";
import type { ActivityType, Event } from "../../perception/events.ts";
import { id, maybe, maybeText, time } from "../common/fields.ts";
import type { LineFormat } from "../common/json_lines.ts";
import { stepOf } from "../common/line_events.ts";
import { sessionIdOf } from "./ids.ts";
import { readAnswer, readHookEnd, readPrompt, readToolEnd, readToolStart } from "./transcript_conversation.ts";
import type { FileState, Line, Reader } from "./transcript_line.ts";
import { readCompaction, readError, readShutdown, readUsageRecord } from "./transcript_usage.ts";

const READERS = new Map<string, Reader>([
  ["session.start", readStart],
  [
    "session.resume",
    (data, line) => [...readPlace(data, line), ...stepOf(line, "SessionStart", { trigger: "resume" })],
  ],
  ["session.context_changed", (context, line) => readPlace({ context }, line)],
  ["session.model_change", readPlace],
  ["session.info", readInfo],
  ["session.usage_record", readUsageRecord],
  ["session.compaction_complete", readCompaction],
  ["session.error", readError],
  ["session.shutdown", readShutdown],
  ["user.message", readPrompt],
  ["assistant.message", readAnswer],
  ["tool.execution_start", readToolStart],
  ["tool.execution_complete", readToolEnd],
  ["hook.end", readHookEnd],
  ["subagent.started", readStep("SubagentStart")],
  ["subagent.completed", readStep("SubagentStop")],
  ["subagent.failed", readStep("SubagentStop")],
  ["skill.invoked", readStep("SkillInvoked")],
  ["abort", readStep("Interrupt")],
]);

/** Lines that repeat others, or that tell nothing of usage or the conversation. */
const BOOKKEEPING = new RegExp(
  "^(?:(?:model|system|permission|skill|subagent|factory)\\..*|hook\\.start|tool\\.user_requested|tool_search\\.activated" +
    "|assistant\\.(?:turn_\\w+|reasoning)|session\\.(?:\\w+_changed|(?:canvas|schedule)\\W?\\w+|compaction_start" +
    "|truncation|warning|handoff|task_complete|usage_checkpoint|auto_mode_resolved|binary_asset|context_cleared))$",
);

const Envelope = v.object({ timestamp: time, id: maybe(id), agentId: maybe(id), data: v.optional(v.unknown(), {}) });

const Place = v.object({
  context: maybe(v.object({ cwd: maybeText, branch: maybeText })),
  selectedModel: maybeText,
  newModel: maybeText,
});

const Step = v.object({ name: maybeText, agentName: maybeText, agentDescription: maybeText, toolCallId: maybe(id) });

export const transcriptFormat: LineFormat<FileState> = {
  start(path: string): FileState {
    const name = basename(path, ".jsonl");
    return { sessionId: sessionIdOf(name === "events" ? basename(dirname(path)) : name), totals: [], openTools: [] };
  },

  parse(body: unknown, state: FileState, offset: number): Event[] | undefined {
    const { type } = v.parse(v.object({ type: v.string() }), body);
    const read = READERS.get(type);
    if (!read) return BOOKKEEPING.test(type) ? [] : undefined;
    const { timestamp: ts, id, agentId, data } = v.parse(Envelope, body);
    if (ts >= (state.copiedBefore ?? ts)) state.copiedBefore = undefined;
    return read(data, {
      where: { ts, agentSource: "copilot_cli", sessionId: state.sessionId, agentId },
      uuid: id ?? `${state.sessionId}:${offset}`,
      offset,
      inherited: state.copiedBefore !== undefined,
      state,
    });
  },
};

/** A fork rewrites this line with its own time, and leaves the times of the lines that it copies. */
function readStart(data: unknown, line: Line): Event[] {
  const start = v.parse(v.object({ sessionId: maybe(id), startTime: maybe(time) }), data);
  const { state } = line;
  if (start.sessionId !== undefined) state.sessionId = line.where.sessionId = sessionIdOf(start.sessionId);
  state.copiedBefore = start.startTime;
  return [...readPlace(data, line), ...stepOf(line, "SessionStart", { trigger: "startup" })];
}

function readPlace(data: unknown, { state, where, inherited }: Line): Event[] {
  const { context, selectedModel = state.model, newModel = selectedModel } = v.parse(Place, data);
  if (where.agentId === undefined) state.model = newModel;
  if (!context) return [];
  state.cwd = context.cwd;
  state.gitBranch = context.branch;
  return inherited ? [] : [{ kind: "session", ...where, cwd: context.cwd, gitBranch: context.branch }];
}

function readInfo(data: unknown, { where, inherited }: Line): Event[] {
  const { message = "" } = v.parse(v.object({ message: maybeText }), data);
  const parentId = message.startsWith("Forked from ") && /\(([\da-f-]{36})\)/.exec(message)?.[1];
  return parentId && !inherited ? [{ kind: "session", ...where, forkedFrom: sessionIdOf(parentId) }] : [];
}

function readStep(eventType: ActivityType): Reader {
  return (data, line) => {
    const { name, agentName, agentDescription, toolCallId } = v.parse(Step, data);
    const agentId = line.where.agentId ?? toolCallId;
    return stepOf(line, eventType, { agentId, toolName: name, agentType: agentName, message: agentDescription });
  };
}
