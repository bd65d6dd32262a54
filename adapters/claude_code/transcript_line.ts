import type { CallEvent } from "../../perception/events.ts";
import type { TranscriptLine } from "../common/line_events.ts";
import { type CallIds, identifyCall, type Usage } from "./calls.ts";

/** What is remembered from one line of a transcript to the next. */
export interface FileState {
  /** From the file's path, for lines that name neither. */
  sessionId: string;
  agentId?: string;
  agentType?: string;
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
  openTools: [toolUseId: string, toolName: string][];
}

/** What every line of the conversation has. */
export interface Line extends TranscriptLine {
  cwd?: string;
  gitBranch?: string;
  /** The session that an inherited line was copied from, where the line names it. */
  madeBy?: string;
  state: FileState;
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

/** The call that a response answers, and those that the API made for it. */
export function callsOf(
  line: Line,
  ids: Omit<CallIds, "recordId">,
  facts: Partial<CallEvent>,
  { own, asides }: Usage,
): CallEvent[] {
  const parentId = ids.messageId ?? ids.requestId ?? line.uuid;
  return [
    callOf(line, ids, { ...facts, ...own }),
    ...asides.map((aside, index) => callOf(line, { requestId: `${parentId}.${index + 1}` }, { ...facts, ...aside })),
  ];
}
