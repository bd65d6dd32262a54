import { attribute } from "./attribute.ts";
import { type BuildStatus, Checkout } from "./checkout.ts";
import { contextBlock } from "./context_block.ts";
import { dueFindings, type Standing, standingFindings, toFinding } from "./delivery.ts";
import type {
  AdviceEvent,
  ChangeEvent,
  Event,
  Finding,
  InSession,
  Opening,
  ProfileEvent,
  Project,
  RecapEvent,
} from "./events.ts";
import { foldBuild } from "./fold_build.ts";
import { foldTool, tellOfChange } from "./fold_tool.ts";
import { normalPath } from "./paths.ts";
import { isLaterKey } from "./project_key.ts";
import { RecentMap } from "../shared/recent_map.ts";
import { RULES } from "./rules/registry.ts";
import {
  buildSection,
  externalSection,
  previousSection,
  projectSection,
  type Section,
  sessionSection,
} from "./sections.ts";
import { findingKey, type Recap, Session } from "./session.ts";
import { type SessionState, sessionState } from "./session_state.ts";
import type { Thread } from "./thread.ts";

export type { BuildStatus, SessionState };

export interface PerceptionOptions {
  disabledRules?: string[];
  debugPostToolUse?: boolean;
  /** In tokens. It replaces the share of the model's window. */
  contextPressureThreshold?: number;
}

export interface StandingFinding extends Finding {
  /** The subagent that it concerns. */
  agentId?: string;
  since: number;
  /** When the agent was last told; absent if it has not been yet. */
  sentAt?: number;
  blocksStop?: boolean;
}

const STOP_CLOSING = "tma1 holds the end of this turn only once.";
const DEBUG_SECTION: Section = { name: "debug", fields: [["debug", "PostToolUse reached the model"]], mark: "" };

/**
 * What is going on in the live sessions, and what each should be told. Its state follows from the observed events
 * alone and is bounded; nothing but `observe` and `clear` changes it. A checkout is named by its root.
 */
export class Perception {
  readonly #sessions = new RecentMap<string, Session>(200);
  readonly #checkouts = new RecentMap<string, Checkout>(100);
  readonly #recaps = new RecentMap<string, RecapEvent>(200);

  /** @param options are read at each use, since settings may change. */
  constructor(private readonly options: PerceptionOptions = {}) {}

  observe(event: Event): void {
    switch (event.kind) {
      case "session":
        return this.#active(event).observeFacts(event);
      case "activity":
        return this.#active(event).observeActivity(event);
      case "tool": {
        const session = this.#active(event);
        return foldTool(session, event, session.project ? this.#sessionsIn(session.project) : [session]);
      }
      case "advice":
        return this.#sessions.get(event.sessionId)?.observeAdvice(event);
      case "usage": {
        const session = this.#sessions.get(event.sessionId);
        if (session && event.ts >= (session.usage?.ts ?? 0)) session.usage = event;
        return;
      }
      case "recap":
        return void this.#recaps.set(event.sessionId, event);
      case "profile":
        this.#checkout(event.project).profile = event;
        return;
      case "change":
        return this.#observeChange(event);
      case "build": {
        const errors = this.#checkout(event.project).observeBuild(event);
        return errors && foldBuild(event, errors, this.#sessionsIn(event.project));
      }
    }
  }

  /** As if nothing had been observed. */
  clear(): void {
    for (const known of [this.#sessions, this.#checkouts, this.#recaps]) known.clear();
  }

  /** What to say at this opening, if anything. It counts as said only once it is observed. */
  advise(opening: Opening): AdviceEvent | undefined {
    const { ts, agentSource, sessionId, agentId, channel, toolUseId } = opening;
    const session = this.#sessions.get(sessionId);
    if (!session) return undefined;
    const thread = session.thread(agentId);
    const findings = dueFindings(this.#standing(session, thread, ts), thread, opening);
    const sections = this.#dueSections(session, thread, opening);
    if (channel === "post_tool_use" && this.options.debugPostToolUse) sections.push(DEBUG_SECTION);
    const block = contextBlock(sections, findings, channel === "stop_block" ? STOP_CLOSING : undefined);
    return block && { kind: "advice", ts, agentSource, sessionId, agentId, channel, toolUseId, ...block };
  }

  /** The change, with who made it. */
  attribute(change: ChangeEvent): ChangeEvent {
    return change.attribution === "unknown" ? attribute(change, [...this.#sessions.values()]) : change;
  }

  /** The checkouts that have a live session. */
  liveProjects(now: number): Project[] {
    const projects = this.#live(now).flatMap((session) => session.project ?? []);
    return [...new Map(projects.map((project) => [project.root, project])).values()];
  }

  /** Most recently active first. */
  liveSessions(now: number): SessionState[] {
    return this.#live(now).map(sessionState);
  }

  session(sessionId: string): SessionState | undefined {
    const session = this.#sessions.get(sessionId);
    return session && sessionState(session);
  }

  /** The session that recently started this tool call. */
  sessionOfToolUse(toolUseId: string): SessionState | undefined {
    const owner = this.#sessions.newestFirst().find(({ threads }) => threads.some(({ calls }) => calls.has(toolUseId)));
    return owner && sessionState(owner);
  }

  /** What stands in a session and its subagents, sent or not. */
  findings(sessionId: string, now: number): StandingFinding[] {
    const session = this.#sessions.get(sessionId);
    return session?.threads.flatMap((thread) =>
      this.#standing(session, thread, now).map((found) => ({
        ...toFinding(found),
        agentId: thread.agentId,
        since: found.since,
        blocksStop: found.blocksStop,
        sentAt: thread.told.get(findingKey(found)),
      }))
    ) ?? [];
  }

  /** The whole context block as a session would get it now. */
  contextBlock(sessionId: string, now: number): string | undefined {
    const session = this.#sessions.get(sessionId);
    if (!session) return undefined;
    return contextBlock(this.#sections(session, session.main, now), this.#standing(session, session.main, now))?.text;
  }

  /** One for each tag that ran in the last day, newest first. */
  builds(root: string, now: number): BuildStatus[] {
    return this.#checkouts.get(root)?.builds(now) ?? [];
  }

  /** The latest change of each file by each author, and commits and branch switches, newest first. */
  changes(root: string, since: number): ChangeEvent[] {
    return this.#checkouts.get(root)?.changesSince(since) ?? [];
  }

  profile(root: string): ProfileEvent | undefined {
    return this.#checkouts.get(root)?.profile;
  }

  #active(event: Omit<InSession, "agentId">): Session {
    const session = this.#sessions.touch(event.sessionId, () => new Session(event));
    session.lastActivityAt = Math.max(session.lastActivityAt, event.ts);
    return session;
  }

  #checkout({ root }: Project): Checkout {
    return this.#checkouts.touch(root, () => new Checkout());
  }

  #live(now: number): Session[] {
    return this.#sessions.newestFirst().filter((session) => session.isLive(now));
  }

  #sessionsIn({ root }: Project): Session[] {
    return [...this.#sessions.values()].filter((session) => session.project?.root === root);
  }

  #observeChange(event: ChangeEvent): void {
    this.#checkout(event.project).observeChange(event);
    const author = this.#sessions.get(event.sessionId ?? "");
    if (event.filePath === undefined || (!author && event.attribution !== "human")) return;
    tellOfChange(this.#sessionsIn(event.project), normalPath(event.filePath), event.ts, author);
  }

  #standing(session: Session, thread: Thread, now: number): Standing[] {
    const { contextPressureThreshold, disabledRules } = this.options;
    const rules = RULES.filter((rule) => !disabledRules?.includes(rule.kind));
    return standingFindings(rules, { session, thread, now, contextPressureThreshold });
  }

  /** All of them at a session's start, and with a prompt those that have changed. */
  #dueSections(session: Session, thread: Thread, { channel, ts }: Opening): Section[] {
    if (channel === "session_start") return this.#sections(session, thread, ts);
    if (channel !== "user_prompt_submit") return [];
    return this.#sections(session, thread, ts).filter(({ name, mark }) =>
      mark !== "" && mark !== thread.sections[name]
    );
  }

  #sections(session: Session, thread: Thread, now: number): Section[] {
    const checkout = session.project && this.#checkouts.get(session.project.root);
    if (thread !== session.main) return [projectSection(session, checkout), buildSection(checkout, now)];
    const previous = session.toolCallCount === 0 ? this.#previous(session) : undefined;
    return [
      projectSection(session, checkout),
      sessionSection(session, now),
      ...previous ? [previousSection(previous, now)] : [],
      buildSection(checkout, now),
      externalSection(session, checkout, now),
    ];
  }

  /** The project's latest other session that did anything, from memory or from the store. */
  #previous({ project, sessionId }: Session): Recap | undefined {
    const remembered = [...this.#sessions.values()].flatMap((other) => other.recap() ?? []);
    const stored = [...this.#recaps.values()].filter((recap) =>
      !remembered.some((r) => r.sessionId === recap.sessionId)
    );
    return [...remembered, ...stored]
      .filter((recap) => project && isSameProject(recap.project, project) && recap.sessionId !== sessionId)
      .sort((a, b) => a.ts - b.ts).at(-1);
  }
}

function isSameProject(then: Project, now: Project): boolean {
  return then.key === now.key || (then.root === now.root && isLaterKey(now.key, then.key));
}
