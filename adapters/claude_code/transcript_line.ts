import type { ActivityEvent, ActivityType, CallEvent, InSession, MessageEvent } from "../../perception/events.ts";
import { type CallIds, identifyCall } from "./calls.ts";

/** What is remembered from one line of a transcript to the next. */
export interface FileState {
  /** From the file's path, for lines that name neither. */
  sessionId: string;
  agentId?: string;
  /** The first time in the file, and whether any line of the conversation has reached it. */
  openedAt?: number;
  begun?: boolean;
  forkedFrom?: string;
  place?: string;
  titled?: boolean;
  /** The last call reported, because each block of a response repeats it. */
  lastCall?: string;
  /** The request of a call beside the conversation, whose answer is a later line. */
  sideCall?: { model?: string };
  /** The names of the tool calls that have no result yet. */
  openTools: Record<string, string>;
}

/** What every line of the conversation has. */
export interface Line {
  where: InSession;
  uuid: string;
  offset: number;
  cwd?: string;
  gitBranch?: string;
  /** True for a fork's copy of its parent's line. `madeBy` is that parent, where the line names it. */
  inherited: boolean;
  madeBy?: string;
  state: FileState;
}

type Block = Pick<MessageEvent, "messageType" | "author" | "content" | "model" | "toolName" | "toolUseId">;

export function messageOf({ where, uuid, offset, inherited }: Line, index: number, block: Block): MessageEvent {
  const messageId = index === 0 ? uuid : `${uuid}.${index}`;
  return { kind: "message", ...where, messageId, position: offset + index, inherited, ...block };
}

export function activityOf({ where, uuid }: Line, eventType: ActivityType): ActivityEvent {
  return { kind: "activity", ...where, origin: "transcript", eventType, eventId: `${uuid}.${eventType}` };
}

export function callOf(line: Line, ids: Omit<CallIds, "recordId">, facts: Partial<CallEvent>): CallEvent {
  return identifyCall({
    kind: "call",
    ...line.where,
    sessionId: line.madeBy ?? line.where.sessionId,
    origin: line.inherited ? "copy" : "transcript",
    provider: "anthropic",
    gitBranch: line.gitBranch,
    ...facts,
  }, { ...ids, recordId: line.uuid });
}
