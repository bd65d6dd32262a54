import type { ToolEvent } from "./events.ts";
import { wasStopped } from "./exit_codes.ts";
import { recordFailure, recordPass } from "./failures.ts";
import { normalPath } from "./paths.ts";
import { pastLinks, type Session } from "./session.ts";
import { readCommand, type ShellCommand } from "./shell/read_command.ts";
import { readOutput } from "./shell/read_output.ts";
import type { Call, Thread } from "./thread.ts";
import { SECOND } from "./time.ts";

/** Calls that start this close together may be running side by side. */
const SAME_BATCH = 2 * SECOND;

/** Folds the start or the end of a tool call into its session. `neighbours` are the sessions whose files it can touch. */
export function foldTool(session: Session, event: ToolEvent, neighbours: Session[]): void {
  const thread = session.activeThread(event.agentId);
  const call = callOf(session, thread, event);
  if (call.outcome !== undefined) return;
  call.toolName = event.toolName ?? call.toolName;
  call.action = event.action ?? call.action;
  call.paths = event.paths?.map(normalPath) ?? call.paths;
  call.background ||= event.background ?? false;
  call.inputDigest ??= event.inputDigest ?? event.matchId;
  if (call.command === undefined && event.command !== undefined) {
    call.command = event.command;
    call.shell = readCommand(event.command, event.cwd ?? session.cwd ?? "", (path) => pastLinks(neighbours, path));
  }
  if (event.outcome === undefined) return;

  Object.assign(call, { outcome: event.outcome, endedAt: event.ts, outputDigest: event.outputDigest });
  if (call.shell && call.action === "shell" && !call.background) {
    judgeRun(thread, call.command ?? "", call.shell, event, neighbours);
  }
  if (event.outcome !== "ok") return;
  if (call.action === "edit" || call.shell?.mayWrite) thread.lastActAt = event.ts;
  for (const path of new Set([...call.paths, ...call.shell?.reads ?? []])) {
    session.recentFiles.set(path, path);
    if (call.action !== "edit") thread.read(path, event.ts);
    else {
      session.noteEdit(thread, path, event.ts);
      tellOfChange(neighbours, path, event.ts, session);
    }
  }
}

/** Marks a file as changed for everyone but its author, who is the human if absent. */
export function tellOfChange(sessions: Session[], path: string, ts: number, author?: Session): void {
  const peer = author && { agentSource: author.agentSource, sessionId: author.sessionId };
  for (const session of sessions) {
    if (session === author || session.startedAt > ts) continue;
    for (const thread of session.threads) thread.noteChange(path, ts, peer);
  }
}

function callOf(session: Session, thread: Thread, event: ToolEvent): Call {
  // Without an id, an end belongs to the open call with the same arguments.
  const id = event.toolUseId ?? (event.outcome && openCallId(thread, event)) ?? `#${session.toolCallCount}`;
  const known = thread.calls.get(id);
  if (known) return known;

  for (const earlier of thread.calls.values()) {
    if (earlier.endedAt === undefined && event.ts - earlier.startedAt > SAME_BATCH) earlier.leftAt ??= event.ts;
  }
  const toolName = event.toolName ?? "unknown";
  const startedAt = event.ts - (event.durationMs ?? 0);
  const call: Call = { toolName, action: "other", paths: [], background: false, startedAt };
  thread.calls.set(id, call);
  thread.callCount++;
  session.toolCallCount++;
  session.toolCounts.set(toolName, (session.toolCounts.get(toolName) ?? 0) + 1);
  return call;
}

function openCallId(thread: Thread, event: ToolEvent): string | undefined {
  const digest = event.inputDigest ?? event.matchId;
  return [...thread.calls].findLast(([, call]) => call.outcome === undefined && call.inputDigest === digest)?.[0];
}

function judgeRun(thread: Thread, line: string, shell: ShellCommand, event: ToolEvent, neighbours: Session[]): void {
  const { outcome, exitCode = 0, output = "", ts } = event;
  if (shell.steps.length === 0 || shell.detaches || wasStopped(exitCode)) return;
  if (outcome !== "ok" && outcome !== "failed") return;
  const exitedBadly = outcome === "failed" || exitCode !== 0;
  const inferred = !exitedBadly || shell.failsForOthers;
  const mayHideFailure = shell.steps.some((step) => step.masked && step.purpose !== "run");
  const diagnosis = exitedBadly || mayHideFailure ? readOutput(output) : undefined;
  if (diagnosis && (!inferred || diagnosis.showsFailure)) {
    if (shell.reverts) thread.failedWithoutEditsAt = ts;
    return recordFailure(thread, shell.steps, {
      ...diagnosis,
      // An error that appears once edits are taken away is not their doing.
      sites: shell.reverts ? [] : diagnosis.sites.map((site) => ({ ...site, path: pastLinks(neighbours, site.path) })),
      ts,
      line,
      inferred,
      masked: !exitedBadly,
      unseen: false,
    });
  }
  const steps = shell.steps.map((step) => ({ ...step, masked: step.masked || exitedBadly }));
  for (const other of neighbours.flatMap((session) => session.threads)) recordPass(other, steps, output);
}
