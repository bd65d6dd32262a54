import * as v from "valibot";
import { type SessionInfo, SessionService } from "../proto/gen/tma1/v1/session_pb.ts";
import { clipText } from "../shared/clip.ts";
import {
  Effort,
  effortOf,
  fitting,
  fittingLast,
  Head,
  headOf,
  maybeNumber,
  maybeText,
  Message,
  messageOf,
  PARTICIPANTS,
  texts,
} from "./results.ts";
import type { Ask } from "./tool.ts";

export const PeerSession = v.object({
  session_id: v.string(),
  agent_source: v.string(),
  task: maybeText,
  last_prompt: maybeText,
  final_answer: maybeText,
  files_changed: texts,
  files_changed_count: v.number(),
  failed_commands: v.array(v.object({
    command: v.string(),
    failures: v.number(),
    exit_code: maybeNumber,
    error: maybeText,
    passed_later: v.boolean(),
  })),
  failed_commands_count: v.number(),
  ...v.omit(Head, ["session_id", "agent_source"]).entries,
  ...Effort.entries,
  recent_tool_names: texts,
  files_touched: v.pipe(texts, v.description("Read or changed")),
  messages: v.optional(v.array(Message)),
  is_current_session: v.optional(v.boolean()),
  is_latest_for_cwd: v.optional(v.boolean()),
});

export interface Detail {
  answerChars: number;
  messages: number;
  messageChars: number;
  /** How much JSON the session may take. */
  room: number;
}

/** A session as its reader needs it: what was asked, answered, changed and failed, and then the rest. */
export async function peerSession(
  ask: Ask,
  listed: SessionInfo,
  detail: Detail,
): Promise<v.InferOutput<typeof PeerSession>> {
  const { sessionId } = listed.head!;
  const lastMessages = detail.messages > 0
    ? { limit: detail.messages, contentChars: detail.messageChars, authors: PARTICIPANTS }
    : undefined;
  const request = { sessionId, skipTotals: true, lastMessages };
  const summary = await ask(SessionService, (client) => client.getSessionSummary(request));
  const share = Math.floor(detail.room / 10);
  const clip = (text: string | undefined, max: number): string | undefined => text && clipText(text, max);
  const { session_id, agent_source, ...head } = headOf(summary.head!);
  const session = {
    session_id,
    agent_source,
    task: clip(summary.task, Math.min(share, 1500)),
    last_prompt: clip(summary.lastPrompt, Math.min(share, 1500)),
    final_answer: clip(summary.finalAnswer, Math.min(3 * share, detail.answerChars)),
    files_changed: fitting(summary.filesChanged.slice(0, 30).map(({ path }) => path), share),
    files_changed_count: summary.filesChangedCount,
    failed_commands: fitting(
      summary.failedCommands.slice(0, 5).map(({ command, failures, exitCode, error, passedLater }) => ({
        command: clipText(command, 200),
        failures,
        exit_code: exitCode,
        error,
        passed_later: passedLater,
      })),
      share,
    ),
    failed_commands_count: summary.failedCommandsCount,
    ...head,
    ...effortOf(summary.head!, listed.totals),
    recent_tool_names: summary.tools.slice(0, 5).map(({ name }) => name),
    files_touched: fitting(summary.recentFiles.slice(0, 10), share),
  };
  const left = detail.room - JSON.stringify(session).length;
  return { ...session, messages: lastMessages && fittingLast(summary.messages.map(messageOf), left) };
}
