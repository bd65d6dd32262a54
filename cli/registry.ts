import type { Command } from "./command.ts";

export interface CommandEntry {
  summary: string;
  /** A command's code is loaded only when it is the one called. */
  load(): Promise<{ default: Command }>;
}

export const COMMANDS: Record<string, CommandEntry> = {
  serve: { summary: "Record agents and serve the dashboard", load: () => import("./commands/serve.ts") },
  install: { summary: "Wire a coding agent to tma1", load: () => import("./commands/install.ts") },
  uninstall: { summary: "Undo an install", load: () => import("./commands/uninstall.ts") },
  service: { summary: "Keep the server running in the background", load: () => import("./commands/service.ts") },
  status: { summary: "Say whether tma1 runs and what is wired", load: () => import("./commands/status.ts") },
  doctor: { summary: "Find what is wrong, and how to fix it", load: () => import("./commands/doctor.ts") },
  query: { summary: "Run read-only SQL on what is recorded", load: () => import("./commands/query.ts") },
  usage: { summary: "Show calls, tokens and cost", load: () => import("./commands/usage.ts") },
  search: { summary: "Find text in every session", load: () => import("./commands/search.ts") },
  sessions: { summary: "List sessions, or print one", load: () => import("./commands/sessions.ts") },
  build: { summary: "Run a build or a watcher, and tell agents its errors", load: () => import("./commands/build.ts") },
  replay: { summary: "Show what a recorded session would have been told", load: () => import("./commands/replay.ts") },
  export: { summary: "Write everything recorded to Parquet files", load: () => import("./commands/export.ts") },
  import: { summary: "Merge an export into the store", load: () => import("./commands/import.ts") },
  migrate: { summary: "Copy everything to the other storage engine", load: () => import("./commands/migrate.ts") },
  forget: { summary: "Remove a session, a project or old data for good", load: () => import("./commands/forget.ts") },
  "mcp-serve": { summary: "Serve the MCP tools to an agent", load: () => import("./commands/mcp_serve.ts") },
};
