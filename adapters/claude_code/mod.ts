import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { readJsonLines } from "../common/json_lines.ts";
import { parseHook } from "./hooks.ts";
import { configDirs } from "./paths.ts";
import { readTelemetry } from "./telemetry.ts";
import { transcriptFormat } from "./transcript.ts";

export const claudeCode: Adapter = {
  agentSource: "claude_code",
  hooks: { parse: parseHook },
  transcripts: {
    roots: (env) => configDirs(env).map((folder) => join(folder, "projects")),
    transcriptOf: (path) => /\.jsonl(\.record)?$/.test(path) ? path : undefined,
    read: (path, cursor) => readJsonLines(transcriptFormat, path, cursor),
  },
  telemetry: {
    claims: ({ serviceName, scopeName }) =>
      serviceName === "claude-code" || scopeName.startsWith("com.anthropic.claude_code"),
    read: readTelemetry,
  },
  wiring: () => import("./wiring.ts"),
};
