import type { Environment } from "../shared/paths.ts";

/** What an agent has let on about who is calling. */
export interface Caller {
  agentSource?: string;
  /** Of this very call, as its hooks and its transcript name it. It outranks `sessionId`. */
  toolUseId?: string;
  sessionId?: string;
}

/** An agent started from another's shell inherits that one's variables, so only the caller's own are believed. */
export function callerOf(meta: Record<string, unknown>, env: Environment): Caller {
  const text = (value: unknown): string | undefined => typeof value === "string" && value !== "" ? value : undefined;
  const toolUseId = text(meta["claudecode/toolUseId"]);
  const codexSession = text(meta.sessionId) ?? text(meta.threadId);
  const copilotSession = text(env.COPILOT_AGENT_SESSION_ID);
  const sessions: Record<string, string | undefined> = {
    codex: codexSession,
    copilot_cli: copilotSession && `cp:${copilotSession}`,
    // Set at launch, and wrong after `/clear` and under `--continue`.
    claude_code: text(env.CLAUDE_CODE_SESSION_ID),
  };
  const agentSource = toolUseId
    ? "claude_code"
    : text(env.TMA1_MCP_CALLER) ?? Object.keys(sessions).find((agent) => sessions[agent]);
  return { agentSource, toolUseId, sessionId: agentSource && text(sessions[agentSource]) };
}
