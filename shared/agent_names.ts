import { AGENT_SOURCES, type AgentSource } from "../perception/events.ts";
import { UserError } from "./errors.ts";

const SHORT_NAMES: Record<string, AgentSource> = { cc: "claude_code", claude: "claude_code", copilot: "copilot_cli" };

/** The agent that a person or a model means by `name`, if any. */
export function findAgent(name: string): AgentSource | undefined {
  const spelled = name.trim().toLowerCase().replace(/[-\s]/g, "_");
  return AGENT_SOURCES.find((source) => source === spelled || source === SHORT_NAMES[spelled]);
}

/** @throws {UserError} naming the agents that there are. */
export function agentNamed(name: string): AgentSource {
  const agent = findAgent(name);
  if (!agent) throw new UserError(`There is no agent "${name}". The agents are ${AGENT_SOURCES.join(", ")}.`);
  return agent;
}
