import { globSync } from "node:fs";
import { join } from "node:path";
import type { AgentSource, TokenCounts } from "../../../perception/events.ts";

/** One answer of the scripted model: text that ends the turn, a shell command, or a call to any tool by its own name. */
export type Answer = { say: string } | { shell: string } | ToolCall;

export interface ToolCall {
  tool: string;
  /** Text for a tool that takes no JSON, such as the `exec` and `apply_patch` of Codex. */
  input: Record<string, unknown> | string;
  /** Codex's name for a group of tools, such as an MCP server's. */
  namespace?: string;
}

/** A model call as the API served it. */
export interface Served extends TokenCounts {
  id: string;
  model: string;
}

/** How to drive one real agent CLI offline. */
export interface AgentCli {
  /** Its name in `tma1 install --adapter`. */
  adapter: string;
  agentSource: AgentSource;
  program: string;
  /** The arguments and variables for one turn, with no questions asked, against the API at `apiUrl`. */
  launch(prompt: string, apiUrl: string): { args: string[]; env: Record<string, string> };
  /** The route of its model calls. */
  route: string;
  shellCall(command: string): ToolCall;
  /** The server-sent events of one response. */
  stream(answer: { say: string } | ToolCall, served: Served): (Record<string, unknown> | string)[];
}

/** The native program in a platform package, so that no launcher or install script is needed. */
export function installedProgram(pattern: string): string {
  const [program] = globSync(join(import.meta.dirname!, "..", "node_modules", pattern)).sort((a, b) =>
    a.length - b.length
  );
  if (!program) throw new Error(`${pattern} is not installed. Run \`deno task test:agents\`.`);
  return program;
}
