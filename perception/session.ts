import type {
  ActivityEvent,
  AdviceEvent,
  AgentSource,
  Link,
  Project,
  RecapEvent,
  SessionEvent,
  UsageEvent,
} from "./events.ts";
import { pushRecent, RecentMap } from "../shared/recent_map.ts";
import { isBelow, normalPath } from "./paths.ts";
import { Thread } from "./thread.ts";
import { HOUR, MINUTE } from "./time.ts";

/** Many sessions never say that they have ended. */
const IDLE_AFTER = HOUR;
const FOCUS_WINDOW = 10 * MINUTE;
const ENDS_CALLS = new Set(["PostToolBatch", "Stop", "StopFailure", "SubagentStop", "Interrupt", "SessionEnd"]);

export interface Recap extends Omit<RecapEvent, "kind"> {
  /** A command that was left failing. */
  failing?: string;
}

export function shortId(sessionId: string): string {
  return sessionId.replace(/^.*:/, "").slice(0, 8);
}

/** A normal path, past the link of one of the sessions if it leads through one. */
export function pastLinks(sessions: Session[], path: string): string {
  for (const { from, to } of sessions.flatMap(({ links }) => [...links.values()])) {
    const folder = normalPath(from);
    if (isBelow(folder, path)) return normalPath(to) + path.slice(folder.length);
  }
  return path;
}

export function findingKey({ kind, subject }: { kind: string; subject: string }): string {
  return `${kind} ${subject}`;
}

/** What is known of one session while it runs. */
export class Session {
  readonly agentSource: AgentSource;
  readonly sessionId: string;
  readonly startedAt: number;
  lastActivityAt: number;
  ended = false;
  project?: Project;
  cwd?: string;
  /** The links that it has come through. Commands and their output may spell paths by them. */
  readonly links = new RecentMap<string, Link>(8);
  title?: string;
  lastAnswer?: string;
  usage?: UsageEvent;
  contextWindow?: number;
  compactedAt = 0;
  /** When its model may last have changed: at a start, a resume or a switch. */
  modelSince: number;
  toolCallCount = 0;
  readonly toolCounts = new RecentMap<string, number>(100);
  readonly recentFiles = new RecentMap<string, string>(20);
  readonly edits: { path: string; ts: number }[] = [];
  readonly main = new Thread();
  readonly #subagents = new RecentMap<string, Thread>(24);

  constructor({ agentSource, sessionId, ts }: Pick<SessionEvent, "agentSource" | "sessionId" | "ts">) {
    this.agentSource = agentSource;
    this.sessionId = sessionId;
    this.startedAt = this.modelSince = this.lastActivityAt = ts;
  }

  get threads(): Thread[] {
    return [this.main, ...this.#subagents.values()];
  }

  /** Changes nothing: a subagent not heard from yet gets a blank thread. */
  thread(agentId?: string): Thread {
    return agentId ? this.#subagents.get(agentId) ?? new Thread(agentId) : this.main;
  }

  activeThread(agentId?: string): Thread {
    return agentId ? this.#subagents.touch(agentId, () => new Thread(agentId)) : this.main;
  }

  isLive(now: number): boolean {
    return !this.ended && now - this.lastActivityAt < IDLE_AFTER;
  }

  /** Most recent first. */
  get editedFiles(): string[] {
    return [...new Set(this.edits.map((edit) => edit.path).reverse())];
  }

  /** The file edited most in the ten minutes up to the latest edit. */
  get focus(): string | undefined {
    const from = (this.edits.at(-1)?.ts ?? 0) - FOCUS_WINDOW;
    const byPath = Map.groupBy(this.edits.filter((edit) => edit.ts >= from).reverse(), (edit) => edit.path);
    return [...byPath].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
  }

  /** What the project's next session should know of this one, if it has done anything. */
  recap(): Recap | undefined {
    const { agentSource, sessionId, project, title, lastAnswer, editedFiles } = this;
    if (!project || (title === undefined && this.toolCallCount === 0)) return undefined;
    const failing = this.main.failures.newestFirst().find(({ runs }) => runs.length > 1)?.command;
    return { ts: this.lastActivityAt, agentSource, sessionId, project, title, lastAnswer, editedFiles, failing };
  }

  noteEdit(thread: Thread, path: string, ts: number): void {
    thread.edit(path, ts);
    pushRecent(this.edits, { path, ts }, 100);
  }

  observeFacts(event: SessionEvent): void {
    this.project = event.project ?? this.project;
    this.cwd = event.cwd ?? this.cwd;
    if (event.link) this.links.set(event.link.from, event.link);
    this.title ??= event.title;
  }

  observeActivity({ eventType, ts, agentId, trigger, message, contextWindow }: ActivityEvent): void {
    const thread = this.activeThread(agentId);
    const newTurn = eventType === "UserPromptSubmit" && trigger !== "system";
    if (ENDS_CALLS.has(eventType) || newTurn) thread.endCalls(ts);
    if (newTurn) Object.assign(thread, { blockedThisTurn: false, turnStartedAt: ts });
    // A summary may drop what the thread was told, and not every agent starts the session anew after one.
    if (eventType === "PreCompact") thread.sections = {};
    if (agentId) return;

    this.ended = eventType === "SessionEnd";
    if (this.ended) this.#subagents.forEach((subagent) => subagent.endCalls(ts));
    if (eventType === "PostModelSwitch" || (eventType === "SessionStart" && trigger !== "compact")) {
      Object.assign(this, { modelSince: ts, contextWindow: undefined });
    }
    this.contextWindow = contextWindow ?? this.contextWindow;
    if (newTurn) this.title ??= message;
    if (eventType === "Stop") this.lastAnswer = message ?? this.lastAnswer;
    if (/Compact$/.test(eventType) || (eventType === "SessionStart" && trigger === "compact")) this.compactedAt = ts;
  }

  observeAdvice({ agentId, channel, findings, sections, ts }: AdviceEvent): void {
    const thread = this.activeThread(agentId);
    Object.assign(thread.sections, sections);
    thread.blockedThisTurn ||= channel === "stop_block";
    for (const key of findings.map(findingKey)) {
      thread.told.set(key, ts);
      if (channel === "stop_block") thread.blocked.set(key, ts);
    }
  }
}
