import { isDeepStrictEqual } from "node:util";
import type { AgentSource } from "../../perception/events.ts";
import { selfCommand } from "../../shared/self_command.ts";
import type { Settings } from "../../shared/settings.ts";
import { ConfigFile, type ConfigFormat } from "./config_file.ts";
import type { FileEdit, Memo } from "./wiring.ts";

export interface McpEdit {
  agentSource: AgentSource;
  path: string;
  format: ConfigFormat;
  /** The table that holds the agent's MCP servers. */
  table: string;
  /** What this agent wants in an entry besides the command line. The user may change it afterwards. */
  defaults?: Record<string, unknown>;
}

/** Registers `tma1 mcp-serve`. An entry that sets TMA1_MCP_CALLER is tma1's, and any other is the user's. */
export function mcpEdit({ agentSource, path, format, table, defaults }: McpEdit, settings: Settings): FileEdit {
  const entry = [table, "tma1"];
  const [command, ...args] = [...selfCommand(settings), "mcp-serve"];
  // Codex passes none of its own variables on.
  const env = { TMA1_MCP_CALLER: agentSource, TMA1_HOST: settings.host, TMA1_PORT: String(settings.port) };
  const isOurs = (file: ConfigFile): boolean => file.get([...entry, "env", "TMA1_MCP_CALLER"]) !== undefined;

  return {
    purpose: "MCP",
    path,
    followUp: "Its tools and skills are there from the next session on.",
    obstacle(text: string, memo: Memo): string | undefined {
      const file = new ConfigFile(format, text, memo);
      return file.get(entry) === undefined || isOurs(file) ? undefined : `${path} has a server named tma1 of your own`;
    },
    apply(text: string, memo: Memo): string {
      const file = new ConfigFile(format, text, memo);
      const wanted = isOurs(file)
        ? { command, args, env: { ...Object(file.get([...entry, "env"])), ...env } }
        : { ...defaults, command, args, env };
      for (const [key, value] of Object.entries(wanted)) {
        if (!isDeepStrictEqual(file.get([...entry, key]), value)) file.set([...entry, key], value);
      }
      return file.text;
    },
    revert(text: string, memo: Memo): string {
      const file = new ConfigFile(format, text, memo);
      if (isOurs(file)) file.remove(entry);
      return file.text;
    },
  };
}
