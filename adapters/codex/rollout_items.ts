/** The lines that tell what a turn did: the items of a paginated rollout, and the `*_end` events of a legacy one. */
import { fileURLToPath } from "node:url";
import * as v from "valibot";
import type { Event, ToolOutcome } from "../../perception/events.ts";
import { textOf } from "../common/content.ts";
import { amount, id, integer, maybe, maybeText, time } from "../common/fields.ts";
import {
  answerOf,
  promptOf,
  type ToolFacts,
  toolOf,
  toolResultOf,
  toolStartOf,
  withOutput,
} from "../common/line_events.ts";
import { type Line, named } from "./rollout_line.ts";
import { describeCall } from "./tools.ts";

const BOOKKEEPING =
  /^(ContextCompaction|SubAgentActivity|\w+ToolCall|WebSearch|Image\w+|Extension|\w+ReviewMode|FunctionCallOutput)$/;

const Completed = v.object({
  started_at_ms: maybe(time),
  item: v.looseObject({ type: v.string(), id, text: maybeText }),
});

const McpResult = v.object({ content: v.optional(v.unknown()), isError: maybe(v.boolean()) });
const McpCall = v.object({ server: v.string(), tool: v.string(), arguments: v.optional(v.unknown()) });

/** A command, a patch or an MCP call that has ended. */
const Ended = v.object({
  status: maybeText,
  duration: maybe(v.object({ secs: amount, nanos: amount })),
  command: maybe(v.array(v.string())),
  cwd: maybe(v.pipe(v.string(), v.transform((cwd) => cwd.startsWith("file:") ? fileURLToPath(cwd) : cwd))),
  exit_code: maybe(integer),
  aggregated_output: maybeText,
  changes: maybe(v.record(v.string(), v.looseObject({ move_path: maybeText }))),
  success: maybe(v.boolean()),
  stdout: maybeText,
  stderr: maybeText,
  invocation: maybe(McpCall),
  result: maybe(v.object({ ...McpResult.entries, Ok: maybe(McpResult), Err: maybeText })),
  error: maybe(v.object({ message: v.string() })),
});

interface EndedCall {
  call: ToolFacts;
  input: unknown;
  end: ToolFacts;
  output: string;
}

export function readItem(payload: unknown, line: Line): Event[] | undefined {
  const { item, started_at_ms } = v.parse(Completed, payload);
  const block = named(line, item.type, item.id);
  const { model } = line.state;
  switch (item.type) {
    case "UserMessage":
      return promptOf(block, textOf(item.content), line.where.agentId === undefined);
    case "HookPrompt":
      return promptOf(block, textOf(item.fragments), false);
    case "AgentMessage":
    case "Plan":
      return answerOf(block, 0, { messageType: "assistant", content: item.text ?? textOf(item.content), model });
    case "Reasoning": {
      const content = textOf(item.raw_content) || textOf(item.summary_text);
      return answerOf(block, 0, { messageType: "thinking", content, model });
    }
    case "CommandExecution":
    case "FileChange":
    case "McpToolCall":
      return endCall(item.id, describeEnded(item), line, started_at_ms);
    default:
      return BOOKKEEPING.test(item.type) ? [] : undefined;
  }
}

export function readToolEnd(payload: unknown, line: Line): Event[] {
  return endCall(v.parse(v.object({ call_id: id }), payload).call_id, describeEnded(payload), line);
}

export function describeEnded(item: unknown): EndedCall {
  const ended = v.parse(Ended, item);
  const { command, changes, exit_code: exitCode, duration, result, error } = ended;
  const answer = result?.Ok ?? result;
  const failed = exitCode || ended.status === "failed" || ended.success === false || answer?.isError || result?.Err;
  const outcome: ToolOutcome = ended.status === "declined" ? "denied" : failed || error ? "failed" : "ok";
  const end = { outcome, exitCode, durationMs: duration && Math.round(duration.secs * 1e3 + duration.nanos / 1e6) };
  const output = ended.aggregated_output ?? result?.Err ?? error?.message ??
    textOf(answer?.content ?? [ended.stdout, ended.stderr]);

  if (command) {
    const call = describeCall("exec_command", { command }, ended.cwd);
    return { call, input: { cmd: call.command }, end, output };
  }
  if (changes) {
    const paths = Object.entries(changes).flatMap(([path, { move_path }]) => move_path ? [path, move_path] : path);
    return { call: { ...describeCall("apply_patch", changes), paths }, input: changes, end, output };
  }
  const { server, tool, arguments: input } = ended.invocation ?? v.parse(McpCall, item);
  return { call: describeCall(`mcp__${server}__${tool}`, input), input, end, output };
}

function endCall(toolUseId: string, { call, input, end, output }: EndedCall, line: Line, startedAt?: number): Event[] {
  const { state, where } = line;
  const result = named(line, "result", toolUseId);
  const facts = { toolUseId, ...call, ...end };
  // A command that outlived its call has had its start and its result.
  if (state.running.some(([, id]) => id === toolUseId)) {
    const rest = state.paginated ? toolResultOf(named(line, "rest", toolUseId), 0, facts, output) : undefined;
    return rest ?? toolOf(result, withOutput(facts, output));
  }
  const open = state.openTools.findLast(([id]) => id === toolUseId)?.[1];
  if (open) {
    open.ended = true;
    return toolResultOf(result, 0, { ...facts, toolName: open.toolName }, output);
  }
  // A call made by a code-mode script has no other line.
  const start = {
    ...named(line, "call", toolUseId),
    where: { ...where, ts: Math.min(startedAt ?? Infinity, where.ts) },
  };
  return [...toolStartOf(start, 0, { toolUseId, ...call }, input), ...toolResultOf(result, 1, facts, output)];
}
