import type { AgentSource, Project, UsageEvent } from "./events.ts";
import type { Session } from "./session.ts";

/** A session as the API shows it. */
export interface SessionState {
  agentSource: AgentSource;
  sessionId: string;
  project?: Project;
  cwd?: string;
  title?: string;
  startedAt: number;
  lastActivityAt: number;
  ended: boolean;
  toolCallCount: number;
  /** Most used first. */
  tools: { name: string; count: number }[];
  /** Most recent first. */
  recentFiles: string[];
  editedFiles: string[];
  currentFocus?: string;
  usage?: UsageEvent;
  contextWindow?: number;
}

export function sessionState(session: Session): SessionState {
  const { agentSource, sessionId, project, cwd, title, startedAt, lastActivityAt, ended, toolCallCount } = session;
  return {
    agentSource,
    sessionId,
    project,
    cwd,
    title,
    startedAt,
    lastActivityAt,
    ended,
    toolCallCount,
    tools: [...session.toolCounts].map(([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count),
    recentFiles: session.recentFiles.newestFirst(),
    editedFiles: session.editedFiles,
    currentFocus: session.focus,
    usage: session.usage,
    contextWindow: session.contextWindow ?? session.usage?.contextWindow,
  };
}
