import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { isInjectedContext } from "../common/authorship.ts";
import { fromJson } from "../common/content.ts";
import { id, integer, maybe, maybeText } from "../common/fields.ts";
import { answerOf, promptOf, takeOpenTool, toolResultOf, toolStartOf, withOpenTool } from "../common/line_events.ts";
import { describeCall, describeError, describeResult, splitGuidance } from "./tools.ts";
import type { Line } from "./transcript_line.ts";

const Prompt = v.object({ content: v.string(), source: maybeText, isAutopilotContinuation: maybe(v.boolean()) });
const Answer = v.object({ content: maybeText, reasoningText: maybeText, model: maybeText });
const ToolStart = v.object({ toolCallId: id, toolName: v.string(), arguments: v.optional(v.unknown()) });
const HookEnd = v.object({ output: maybe(v.object({ reason: maybeText, additionalContext: maybeText })) });

const ToolEnd = v.object({
  toolCallId: id,
  success: v.boolean(),
  result: maybe(v.object({ content: v.string() })),
  error: maybe(v.object({ message: v.string(), code: maybeText })),
  shellExecution: maybe(v.object({ exitCode: integer })),
});

export function readPrompt(data: unknown, line: Line): Event[] {
  const { content, source = "user", isAutopilotContinuation } = v.parse(Prompt, data);
  const generated = source !== "user" || isAutopilotContinuation || line.where.agentId !== undefined ||
    digest(content) === line.state.blockReason;
  return promptOf(line, content, !generated);
}

/** Everything that a hook injects is here once, and again inside a prompt or a result. */
export function readHookEnd(data: unknown, line: Line): Event[] {
  const { reason, additionalContext = "" } = v.parse(HookEnd, data).output ?? {};
  if (reason !== undefined) line.state.blockReason = digest(reason);
  return isInjectedContext(additionalContext) ? promptOf(line, additionalContext, false) : [];
}

export function readAnswer(data: unknown, line: Line): Event[] {
  const { content, reasoningText, model = line.state.model } = v.parse(Answer, data);
  return [
    ...answerOf(line, 0, { messageType: "thinking", content: reasoningText, model }),
    ...answerOf(line, 1, { messageType: "assistant", content, model }),
  ];
}

export function readToolStart(data: unknown, line: Line): Event[] {
  const { toolCallId: toolUseId, toolName, arguments: input } = v.parse(ToolStart, data);
  const { state } = line;
  const call = describeCall(toolName, input, state.cwd);
  state.openTools = withOpenTool(state.openTools, toolUseId, { toolName, matchId: call.matchId });
  return toolStartOf(line, 0, { toolUseId, ...call }, fromJson(input));
}

export function readToolEnd(data: unknown, line: Line): Event[] {
  const { toolCallId: toolUseId, success, result, error, shellExecution } = v.parse(ToolEnd, data);
  const call = { toolUseId, ...takeOpenTool(line.state.openTools, toolUseId) };
  const [text] = splitGuidance(error?.message ?? result?.content ?? "");
  if (!success) return toolResultOf(line, 0, { ...call, ...describeError(call.toolName, text, error?.code) }, text);
  const { end, output } = describeResult(call.toolName, text);
  const exited = shellExecution && { ...shellExecution, outcome: shellExecution.exitCode ? "failed" : "ok" } as const;
  return toolResultOf(line, 0, { ...call, ...exited ?? end }, output);
}
