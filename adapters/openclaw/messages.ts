import * as v from "valibot";
import type { CallEvent, Event } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { textOf } from "../common/content.ts";
import { describeTool, type ToolNames } from "../common/describe_tool.ts";
import { amount, amountOrZero, id, integer, maybe, maybeText, time } from "../common/fields.ts";
import { answerOf, promptOf, toolResultOf, toolStartOf, type TranscriptLine } from "../common/line_events.ts";

/** What is remembered from one entry of a session to the next. */
export interface SessionState {
  sessionId: string;
  path: string;
  cwd?: string;
  /** Earlier entries are a fork's copy of its parent's. */
  forkedAt?: number;
  /** A digest of the prompt that no model has answered yet, which a fallback to another model writes again. */
  unanswered?: string;
}

export interface Line extends TranscriptLine {
  state: SessionState;
}

const TOOLS: ToolNames = {
  shell: ["exec", "bash"],
  read: ["read"],
  edit: ["edit", "write"],
  search: ["grep", "find", "ls", "memory_search"],
  fetch: ["web_fetch", "web_search", "browser"],
  delegate: ["sessions_spawn"],
};

const TIME_STAMP = /^\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d [^\]\n]*\] /;
/** The models named by messages that OpenClaw writes itself. */
const NOT_MODELS = new Set(["delivery-mirror", "gateway-injected"]);

const Block = maybe(v.variant("type", [
  v.object({ type: v.literal("text"), text: v.string() }),
  v.object({ type: v.literal("thinking"), thinking: v.string() }),
  v.object({ type: v.literal("toolCall"), id, name: v.string(), arguments: v.optional(v.unknown()) }),
]));

const Prompt = v.object({ content: v.unknown(), provenance: maybe(v.object({ kind: v.string() })) });

const Answer = v.object({
  content: v.fallback(v.array(Block), []),
  timestamp: maybe(time),
  responseId: maybe(id),
  provider: maybeText,
  model: maybeText,
  stopReason: maybeText,
  errorMessage: maybeText,
  // Its input leaves cache tokens out, as ours does.
  usage: v.nullish(v.object({
    input: amountOrZero,
    output: amountOrZero,
    cacheRead: amountOrZero,
    cacheWrite: amountOrZero,
    cacheWrite1h: maybe(amount),
    reasoningTokens: maybe(amount),
  })),
});
type Answer = v.InferOutput<typeof Answer>;

const Result = v.object({
  toolCallId: id,
  toolName: maybeText,
  content: v.optional(v.unknown()),
  isError: maybe(v.boolean()),
  details: maybe(v.object({
    status: maybeText,
    exitCode: maybe(integer),
    durationMs: maybe(amount),
  })),
});

export function readMessage(message: unknown, line: Line): Event[] | undefined {
  const { role } = v.parse(v.object({ role: v.string() }), message);
  if (role === "user") return readPrompt(message, line);
  if (role === "assistant") return readAnswer(message, line);
  return role === "toolResult" ? readResult(message, line) : undefined;
}

function readPrompt(message: unknown, line: Line): Event[] {
  const { content, provenance } = v.parse(Prompt, message);
  const text = textOf(content);
  const before = line.state.unanswered;
  line.state.unanswered = digest(text);
  if (TIME_STAMP.test(text) && before === line.state.unanswered) return [];
  return promptOf(line, text.replace(TIME_STAMP, ""), provenance === undefined || provenance.kind === "external_user");
}

function readAnswer(message: unknown, line: Line): Event[] {
  const answer = v.parse(Answer, message);
  const { model } = answer;
  if (NOT_MODELS.has(model ?? "")) return [];
  if (answer.stopReason !== "error") line.state.unanswered = undefined;
  const blocks = answer.content.flatMap((block, index) => {
    if (block === undefined) return [];
    if (block.type === "text") return answerOf(line, index, { messageType: "assistant", content: block.text, model });
    if (block.type === "thinking") {
      return answerOf(line, index, { messageType: "thinking", content: block.thinking, model });
    }
    const call = { toolUseId: block.id, ...describeTool(TOOLS, block.name, block.arguments, line.state.cwd) };
    return toolStartOf(line, index, call, block.arguments);
  });
  return [...blocks, callOf(answer, line)];
}

function callOf(
  { timestamp: startedAt, usage, model, ...answer }: Answer,
  { where, uuid, inherited }: Line,
): CallEvent {
  return {
    kind: "call",
    ...where,
    origin: inherited ? "copy" : "transcript",
    // A fork, an import and a rewrite all keep the message itself, though not always the entry around it.
    callId: startedAt === undefined ? uuid : `${answer.responseId ?? uuid.split(":", 1)[0]}:${startedAt}`,
    model,
    provider: answer.provider,
    inputTokens: usage?.input,
    cacheReadTokens: usage?.cacheRead,
    cacheCreationTokens: usage?.cacheWrite,
    cacheCreation1hTokens: usage?.cacheWrite1h,
    outputTokens: usage?.output,
    reasoningTokens: usage?.reasoningTokens,
    durationMs: startedAt === undefined || startedAt > where.ts ? undefined : where.ts - startedAt,
    error: answer.stopReason === "error" ? answer.errorMessage ?? "error" : undefined,
    scope: scopeOf(model),
  };
}

/** Spans name no session and no response, so they are matched to calls by model and time. */
export function scopeOf(model = ""): string {
  return `openclaw:${model}`;
}

/** No one field shows every failure. */
function readResult(message: unknown, line: Line): Event[] {
  const { toolCallId: toolUseId, toolName, content, isError, details = {} } = v.parse(Result, message);
  const { status, exitCode, durationMs } = details;
  const outcome = isError || status === "error" || status === "failed" || exitCode ? "failed" : "ok";
  const background = status === "running" || undefined;
  return toolResultOf(line, 0, { toolUseId, toolName, outcome, exitCode, durationMs, background }, textOf(content));
}
