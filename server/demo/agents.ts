/** How each of the demo's agents names its tools and their arguments. */
import { describeCall as describeClaudeCall } from "../../adapters/claude_code/tools.ts";
import { describeCall as describeCodexCall } from "../../adapters/codex/tools.ts";
import type { ToolFacts } from "../../adapters/common/line_events.ts";
import { describeCall as describeCopilotCall } from "../../adapters/copilot_cli/tools.ts";
import type { AgentSource } from "../../perception/events.ts";

export type ToolUse = [name: string, input: unknown];

export interface DemoAgent {
  agentSource: AgentSource;
  provider: string;
  models: string[];
  subagentModel: string;
  contextWindow: number;
  describe(name: string, input: unknown, cwd: string): ToolFacts;
}

export interface CodingAgent extends DemoAgent {
  read(path: string): ToolUse;
  edit(path: string, before: string, after: string): ToolUse;
  shell(command: string): ToolUse;
  search(pattern: string): ToolUse;
  fetch(url: string): ToolUse;
  delegate(task: string): ToolUse;
}

export const claudeCode: CodingAgent = {
  agentSource: "claude_code",
  provider: "anthropic",
  models: ["claude-opus-4-6", "claude-sonnet-4-6"],
  subagentModel: "claude-haiku-4-5",
  contextWindow: 200_000,
  describe: describeClaudeCall,
  read: (file_path) => ["Read", { file_path }],
  edit: (file_path, old_string, new_string) => ["Edit", { file_path, old_string, new_string }],
  shell: (command) => ["Bash", { command }],
  search: (pattern) => ["Grep", { pattern }],
  fetch: (url) => ["WebFetch", { url, prompt: "Summarise the guidance" }],
  delegate: (prompt) => ["Agent", { description: prompt, prompt, subagent_type: "Explore" }],
};

export const codex: CodingAgent = {
  agentSource: "codex",
  provider: "openai",
  models: ["gpt-5.4", "gpt-5.3-codex"],
  subagentModel: "gpt-5.4-mini",
  contextWindow: 258_400,
  describe: describeCodexCall,
  read: (path) => ["exec_command", { cmd: `cat ${path}` }],
  edit: (path, before, after) => ["apply_patch", {
    input: [
      "*** Begin Patch",
      `*** Update File: ${path}`,
      "@@",
      before.replace(/^/gm, "-"),
      after.replace(/^/gm, "+"),
      "*** End Patch",
    ].join("\n"),
  }],
  shell: (cmd) => ["exec_command", { cmd }],
  search: (pattern) => ["exec_command", { cmd: `rg -n ${pattern}` }],
  fetch: (url) => ["web_search", { url }],
  delegate: (message) => ["spawn_agent", { message }],
};

export const copilotCli: CodingAgent = {
  agentSource: "copilot_cli",
  provider: "github",
  models: ["claude-sonnet-4-6"],
  subagentModel: "claude-haiku-4-5",
  contextWindow: 200_000,
  describe: describeCopilotCall,
  read: (path) => ["view", { path }],
  edit: (path, old_str, new_str) => ["edit", { path, old_str, new_str }],
  shell: (command) => ["bash", { command }],
  search: (pattern) => ["grep", { pattern }],
  fetch: (url) => ["web_fetch", { url }],
  delegate: (prompt) => ["task", { description: prompt, prompt, agent_type: "explore" }],
};
