import * as v from "valibot";
import type { Event, MessageEvent, ToolEvent } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { isInjectedContext, isOwnTool } from "../common/authorship.ts";
import { id, maybe, maybeText } from "../common/fields.ts";
import { activityOf, messageOf, takeOpenTool, withOpenTool } from "../common/line_events.ts";
import { Usage } from "./calls.ts";
import { isTypedByPerson } from "./prompts.ts";
import { describeCall, describeError, statesExitCode } from "./tools.ts";
import { callOf, callsOf, type Line } from "./transcript_line.ts";

const Block = v.fallback(
  v.variant("type", [
    v.object({ type: v.literal("text"), text: v.string() }),
    v.object({ type: v.literal("thinking"), thinking: v.string() }),
    v.object({ type: v.literal("tool_use"), id, name: v.string(), input: v.optional(v.unknown(), {}) }),
    v.object({
      type: v.literal("tool_result"),
      tool_use_id: id,
      is_error: maybe(v.boolean()),
      content: v.optional(v.unknown()),
    }),
    v.object({ type: v.picklist(["image", "document", "other"]) }),
  ]),
  { type: "other" },
);
type Block = v.InferOutput<typeof Block>;

const Content = v.pipe(
  v.optional(v.unknown()),
  v.transform((content) => typeof content === "string" ? [{ type: "text", text: content }] : content ?? []),
  v.fallback(v.array(Block), []),
);

const UserLine = v.object({
  message: v.object({ content: v.optional(Content, []) }),
  version: maybeText,
  isMeta: maybe(v.boolean()),
  isCompactSummary: maybe(v.boolean()),
  origin: maybe(v.object({ kind: v.string() })),
  permissionDecision: maybe(v.object({ decision: v.string() })),
  toolUseResult: maybe(v.object({ backgroundTaskId: v.string() })),
});

const AssistantLine = v.object({
  message: v.object({ id: maybe(id), model: maybeText, usage: v.nullish(Usage), content: v.optional(Content, []) }),
  requestId: maybe(id),
  isApiErrorMessage: maybe(v.boolean()),
});

export function readUserLine(body: unknown, line: Line): Event[] {
  const user = v.parse(UserLine, body);
  const events: Event[] = [];
  user.message.content.forEach((block, index) => {
    if (block.type === "tool_result") {
      const toolUseId = block.tool_use_id;
      const toolName = takeOpenTool(line.state.openTools, toolUseId);
      const content = textOf(v.parse(Content, block.content));
      const author = isOwnTool(toolName) ? "tma1" : "tool";
      const end: Partial<ToolEvent> = block.is_error
        ? describeError(content, statesExitCode(toolName, user.version))
        : { outcome: "ok" };
      if (block.is_error && user.permissionDecision?.decision === "reject") end.outcome = "denied";
      events.push(
        messageOf(line, index, { messageType: "tool_result", author, content, toolName, toolUseId }),
        toolOf(line, toolUseId, { ...end, background: user.toolUseResult && true, outputDigest: digest(content) }),
      );
    }
    const content = textOf([block]);
    if (content === "") return;
    const generated = user.isMeta || user.isCompactSummary || (user.origin && user.origin.kind !== "human");
    const author = authorOf(content, !!generated || line.where.agentId !== undefined);
    events.push(messageOf(line, index, { messageType: "user", author, content }));
    if (author === "person" && block.type === "text" && !line.inherited && !line.state.titled) {
      events.push({ kind: "session", ...line.where, title: content });
      line.state.titled = true;
    }
  });
  return events;
}

export function readAssistantLine(body: unknown, line: Line): Event[] {
  const { message, requestId, isApiErrorMessage } = v.parse(AssistantLine, body);
  const { model, usage } = message;
  if (model === "<synthetic>") {
    // The CLI wrote this line itself, so it is a call only if it stands for one that failed.
    const content = textOf(message.content);
    const notice = messageOf(line, 0, { messageType: "assistant", author: "system", content });
    const error = content.replace(/^API Error: /, "") || "error";
    return isApiErrorMessage ? [notice, callOf(line, { requestId }, { error })] : [notice];
  }

  const events = message.content.flatMap((block, index) => readAnswerBlock(block, index, line, model));
  const call = JSON.stringify([message.id ?? line.uuid, requestId, usage]);
  if (usage && call !== line.state.lastCall) {
    events.push(...callsOf(line, { requestId, messageId: message.id }, { model }, usage));
  }
  line.state.lastCall = call;
  return events;
}

function readAnswerBlock(block: Block, index: number, line: Line, model?: string): Event[] {
  if (block.type !== "tool_use") {
    const [messageType, content] = block.type === "thinking"
      ? ["thinking", block.thinking] as const
      : ["assistant", textOf([block])] as const;
    return content === "" ? [] : [messageOf(line, index, { messageType, author: "model", content, model })];
  }

  const { id: toolUseId, name: toolName, input } = block;
  line.state.openTools = withOpenTool(line.state.openTools, toolUseId, toolName);
  const author = isOwnTool(toolName) ? "tma1" : "model";
  const content = JSON.stringify(input);
  const events: Event[] = [
    messageOf(line, index, { messageType: "tool_use", author, content, model, toolName, toolUseId }),
    toolOf(line, toolUseId, describeCall(toolName, input, line.cwd)),
  ];
  if (toolName === "Skill" && !line.inherited && v.is(v.object({ skill: v.string() }), input)) {
    events.push({ ...activityOf(line, "SkillInvoked"), toolName: input.skill });
  }
  return events;
}

function toolOf(line: Line, toolUseId: string, facts: Partial<ToolEvent>): ToolEvent {
  return { kind: "tool", ...line.where, origin: line.inherited ? "copy" : "transcript", toolUseId, ...facts };
}

function authorOf(text: string, generated: boolean): MessageEvent["author"] {
  if (!generated && isTypedByPerson(text)) return "person";
  return isInjectedContext(text) ? "tma1" : "system";
}

function textOf(blocks: Block[]): string {
  return blocks.flatMap((block) => {
    if (block.type === "image" || block.type === "document") return [`[${block.type}]`];
    return block.type === "text" ? [block.text] : [];
  }).join("\n");
}
