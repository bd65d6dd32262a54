import { basename, dirname } from "node:path";
import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { id, maybe, maybeText, time } from "../common/fields.ts";
import type { LineFormat } from "../common/json_lines.ts";
import { activityOf } from "../common/line_events.ts";
import { subagentType } from "./subagent_meta.ts";
import { readAssistantLine, readUserLine } from "./transcript_conversation.ts";
import type { FileState, Line } from "./transcript_line.ts";
import { readAttachmentLine, readSystemLine } from "./transcript_notices.ts";

const READERS = new Map<string, (body: unknown, line: Line) => Event[]>([
  ["user", readUserLine],
  ["assistant", readAssistantLine],
  ["system", readSystemLine],
  ["attachment", readAttachmentLine],
]);

/** Known, and of no use: copies of requests, running totals, the state of the terminal. */
const BOOKKEEPING =
  /^(api-request.*|atis-latch|bridge-session|call-started|cost-state|file-history-.*|frame-link|last-prompt|mode|permission-mode|progress|prompt_snapshot|queue-operation|summary|tag|tools-used|.*-title|agent-(name|color|setting)|pr-link|worktree-state)$/;

const Head = v.object({ type: v.string(), timestamp: maybe(time) });

const Envelope = v.object({
  timestamp: time,
  uuid: maybe(id),
  sessionId: maybe(id),
  agentId: maybe(id),
  isSidechain: maybe(v.boolean()),
  cwd: maybeText,
  gitBranch: maybeText,
  requestSessionId: maybe(id),
  forkedFrom: maybe(v.object({ sessionId: id })),
});

/** Older versions wrap a subagent's lines in the parent's file. */
const Progress = v.object({
  data: v.object({
    type: v.literal("agent_progress"),
    agentId: maybe(id),
    message: v.looseObject({ type: v.string() }),
  }),
});

export const transcriptFormat: LineFormat<FileState> = {
  start(path: string): FileState {
    const folder = /^(.*)[\\/]subagents[\\/]/.exec(path)?.[1];
    const name = basename(path, ".jsonl");
    const agentId = basename(dirname(path)) === "model-calls" ? undefined : /^agent-(.+)/.exec(name)?.[1];
    return {
      sessionId: folder === undefined ? name : basename(folder),
      agentId,
      agentType: agentId && subagentType(path),
      openTools: [],
    };
  },

  parse(body: unknown, state: FileState, offset: number): Event[] | undefined {
    const { type, timestamp } = v.parse(Head, body);
    state.openedAt ??= timestamp;
    if (type === "progress" && v.is(Progress, body)) {
      const { message, agentId } = body.data;
      return readLine(message.type, { ...body, agentId, isSidechain: true, ...message }, state, offset);
    }
    return readLine(type, body, state, offset) ?? (BOOKKEEPING.test(type) ? [] : undefined);
  },
};

function readLine(type: string, body: unknown, state: FileState, offset: number): Event[] | undefined {
  const read = READERS.get(type);
  if (!read) return undefined;
  const envelope = v.parse(Envelope, body);
  const { timestamp: ts, sessionId = state.sessionId, cwd, gitBranch } = envelope;
  const madeBy = envelope.requestSessionId ?? envelope.forkedFrom?.sessionId;
  const agentId = envelope.agentId ?? state.agentId ?? (envelope.isSidechain ? "sidechain" : undefined);
  const line: Line = {
    // Calls beside the conversation are filed under a subagent of this name, but the main thread makes them.
    where: { ts, agentSource: "claude_code", sessionId, agentId: agentId === "model-calls" ? undefined : agentId },
    uuid: envelope.uuid ?? `${sessionId}:${agentId ?? ""}:${offset}`,
    offset,
    cwd,
    gitBranch,
    madeBy: madeBy === sessionId ? undefined : madeBy,
    inherited: (madeBy !== undefined && madeBy !== sessionId) || isFromBeforeFork(ts, state),
    state,
  };
  const events = read(body, line);
  return events.length === 0 ? events : [...sessionEvents(line), ...events];
}

/** A fork opens its file with a line of its own time, and then copies the older lines of its parent. */
function isFromBeforeFork(ts: number, state: FileState): boolean {
  if (ts >= (state.openedAt ?? ts) && !state.begun) state.begun = true;
  return !state.begun;
}

/** A session's place is told once, and again only when it changes. */
function sessionEvents(line: Line): Event[] {
  const { where: { ts, agentSource, sessionId, agentId }, cwd, gitBranch, state } = line;
  if (line.inherited) {
    if (line.madeBy === undefined) return [];
    state.forkedFrom = line.madeBy;
    // The parent's own file may be gone, and its calls still belong to a project.
    return [{ kind: "session", ts, agentSource, sessionId: line.madeBy, cwd }];
  }

  const events: Event[] = [];
  const place = [sessionId, cwd, gitBranch].join("\0");
  if (place !== state.place) {
    events.push({ kind: "session", ts, agentSource, sessionId, cwd, gitBranch, forkedFrom: state.forkedFrom });
    if (state.place === undefined && (agentId === undefined ? !state.sideCall : agentId === state.agentId)) {
      const start = activityOf(line, agentId === undefined ? "SessionStart" : "SubagentStart");
      events.push({ ...start, agentType: state.agentType });
    }
    state.place = place;
  }
  return events;
}
