/** The events that every agent's transcript gives, built from the line that tells of them. */
import type {
  ActivityEvent,
  ActivityType,
  Event,
  InSession,
  MessageEvent,
  ToolEvent,
} from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { isInjectedContext, isOwnTool } from "./authorship.ts";

const MAX_OPEN_TOOLS = 64;

export interface TranscriptLine {
  where: InSession;
  /** The same each time the line is read, and the same in a fork's copy. */
  uuid: string;
  offset: number;
  /** True for a fork's copy of its parent's line. */
  inherited: boolean;
}

type Block = Pick<MessageEvent, "messageType" | "author" | "content" | "model" | "toolName" | "toolUseId">;

/** What is known of a tool call, besides where and when it was made. */
export type ToolFacts = Omit<ToolEvent, keyof InSession | "kind" | "origin">;

export function messageOf(line: TranscriptLine, index: number, block: Block): MessageEvent {
  const { where, uuid, offset, inherited } = line;
  const messageId = index === 0 ? uuid : `${uuid}.${index}`;
  return { kind: "message", ...where, messageId, position: offset + index, inherited, ...block };
}

export function activityOf({ where, uuid }: TranscriptLine, eventType: ActivityType): ActivityEvent {
  return { kind: "activity", ...where, origin: "transcript", eventType, eventId: `${uuid}.${eventType}` };
}

/** A step in the session's life. A fork did not take its parent's. */
export function stepOf(line: TranscriptLine, eventType: ActivityType, facts?: Partial<ActivityEvent>): Event[] {
  return line.inherited ? [] : [{ ...activityOf(line, eventType), ...facts }];
}

/** Text in the user's name. If a person typed it, it may also name the session. */
export function promptOf(line: TranscriptLine, content: string, typed: boolean, index = 0): Event[] {
  if (content === "") return [];
  const author = typed ? "person" : isInjectedContext(content) ? "tma1" : "system";
  const message = messageOf(line, index, { messageType: "user", author, content });
  return typed && !line.inherited ? [message, { kind: "session", ...line.where, title: content }] : [message];
}

export function answerOf(
  line: TranscriptLine,
  index: number,
  block: { messageType: "assistant" | "thinking"; content?: string; model?: string },
): Event[] {
  return block.content ? [messageOf(line, index, { ...block, content: block.content, author: "model" })] : [];
}

export function toolStartOf(line: TranscriptLine, index: number, call: ToolFacts, input: unknown): Event[] {
  const { toolName, toolUseId } = call;
  const author = isOwnTool(toolName) ? "tma1" : "model";
  const content = JSON.stringify(input ?? {});
  return [
    messageOf(line, index, { messageType: "tool_use", author, content, toolName, toolUseId }),
    ...toolOf(line, call),
  ];
}

/** Without an `outcome` in `end`, the call has answered but goes on. */
export function toolResultOf(line: TranscriptLine, index: number, end: ToolFacts, content: string): Event[] {
  const { toolName, toolUseId } = end;
  const author = isOwnTool(toolName) ? "tma1" : "tool";
  return [
    messageOf(line, index, { messageType: "tool_result", author, content, toolName, toolUseId }),
    ...end.outcome ? toolOf(line, withOutput(end, content)) : [],
  ];
}

export function toolOf({ where, inherited }: TranscriptLine, facts: ToolFacts): Event[] {
  return inherited ? [] : [{ kind: "tool", ...where, origin: "transcript", ...facts }];
}

/** The text itself is kept only where a rule can use it: from a command, or from a failure. */
export function withOutput(end: ToolFacts, output: string): ToolFacts {
  const kept = end.outcome !== "ok" || end.command !== undefined || end.exitCode !== undefined;
  return { ...end, output: kept ? output : undefined, outputDigest: digest(output) };
}

/** `open` with one more call that has no result yet. Calls that never get one drop out in time. */
export function withOpenTool<Tool>(open: [string, Tool][], toolUseId: string, tool: Tool): [string, Tool][] {
  return [...open.slice(1 - MAX_OPEN_TOOLS), [toolUseId, tool]];
}

export function takeOpenTool<Tool>(open: [string, Tool][], toolUseId: string): Tool | undefined {
  const index = open.findLastIndex(([id]) => id === toolUseId);
  return index < 0 ? undefined : open.splice(index, 1)[0]![1];
}
