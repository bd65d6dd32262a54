import type { AgentSource, ToolAction, ToolOutcome } from "./events.ts";
import type { Failure } from "./failures.ts";
import { RecentMap } from "../shared/recent_map.ts";
import type { ShellCommand } from "./shell/read_command.ts";

/** A tool call, from its start to its end if it has one. */
export interface Call {
  toolName: string;
  action: ToolAction;
  paths: string[];
  command?: string;
  shell?: ShellCommand;
  background: boolean;
  startedAt: number;
  endedAt?: number;
  /** When the agent went on to another call without this one having ended. */
  leftAt?: number;
  outcome?: ToolOutcome;
  inputDigest?: string;
  outputDigest?: string;
}

export interface Peer {
  agentSource: AgentSource;
  sessionId: string;
}

/** When a thread last read and last edited a file. Never is 0. */
export interface FileView {
  readAt: number;
  editedAt: number;
  /** How many calls the thread had begun when it last read the file. */
  readAtCall: number;
}

const UNSEEN: FileView = { readAt: 0, editedAt: 0, readAtCall: 0 };

/** What someone else did to a file after the thread last read it. */
export interface UnreadChange {
  path: string;
  /** Absent for the human. */
  peer?: Peer;
  firstAt: number;
  lastAt: number;
  /** When the thread had last read or edited the file before that; 0 if it never had. */
  knownAt: number;
  /** The thread's view of the file, and how many calls it had begun, when the first change came. */
  viewBefore: FileView;
  firstAtCall: number;
  /** When the thread first edited the file on top of the change. */
  editedOverAt?: number;
}

/** One context window: a session's main conversation, or a subagent's. Each knows only what it saw and was told. */
export class Thread {
  readonly calls = new RecentMap<string, Call>(48);
  readonly views = new RecentMap<string, FileView>(500);
  readonly humanChanges = new RecentMap<string, UnreadChange>(500);
  readonly peerChanges = new RecentMap<string, UnreadChange>(100);
  readonly failures = new RecentMap<string, Failure>(16);
  /** When each finding was last sent, and when it last blocked Stop. */
  readonly told = new RecentMap<string, number>(100);
  readonly blocked = new RecentMap<string, number>(100);
  blockedThisTurn = false;
  /** The marks of the context block's sections as this thread last got them. */
  sections: Record<string, string> = {};
  callCount = 0;
  lastEditAt = 0;
  /** The end of the latest call that succeeded and can have changed something. */
  lastActAt = 0;
  /** When a run last failed on a line that had first taken edits away. */
  failedWithoutEditsAt = 0;
  turnStartedAt = 0;

  constructor(readonly agentId?: string) {}

  read(path: string, ts: number): void {
    Object.assign(this.#view(path), { readAt: ts, readAtCall: this.callCount });
    this.humanChanges.delete(path);
    this.peerChanges.delete(path);
  }

  edit(path: string, ts: number): void {
    this.#view(path).editedAt = this.lastEditAt = ts;
    for (const change of [this.humanChanges.get(path), this.peerChanges.get(path)]) {
      if (change) change.editedOverAt ??= ts;
    }
  }

  noteChange(path: string, ts: number, peer?: Peer): void {
    const view = this.views.get(path) ?? UNSEEN;
    const { readAt, editedAt } = view;
    // A sensor reports late, so the thread may have read the change already.
    if (readAt > ts) return;
    const knownAt = Math.max(readAt, editedAt);
    if (knownAt === 0 && (peer || this.agentId !== undefined)) return;
    const changes = peer ? this.peerChanges : this.humanChanges;
    if (changes.size === changes.capacity && !changes.has(path)) {
      // A branch switch can change thousands of files, and those that the thread knew must outlast the others.
      const unseen = changes.values().find((change) => change.knownAt === 0);
      if (unseen) changes.delete(unseen.path);
      else if (knownAt === 0) return;
    }
    const change = changes.touch(
      path,
      () => ({ path, firstAt: ts, lastAt: ts, knownAt, viewBefore: { ...view }, firstAtCall: this.callCount }),
    );
    Object.assign(change, { peer, lastAt: ts });
    if (editedAt > ts) change.editedOverAt ??= editedAt;
  }

  /** Denied and interrupted calls report no end, so the end of a turn or of a batch ends them. */
  endCalls(ts: number): void {
    for (const call of this.calls.values()) call.endedAt ??= ts;
  }

  #view(path: string): FileView {
    return this.views.touch(path, () => ({ ...UNSEEN }));
  }
}
