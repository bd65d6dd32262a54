import type { Adapter } from "../adapter.ts";
import { readJsonLines } from "../common/json_lines.ts";
import { parseHook } from "./hooks.ts";
import { sessionsDir } from "./paths.ts";
import { readTelemetry } from "./telemetry.ts";
import { transcriptFormat } from "./transcript.ts";

/** Older versions keep a session in `<id>.jsonl`. A session's folder also holds the agent's own files. */
const TRANSCRIPT = /session-state[\\/][^\\/]+(?:[\\/]events)?\.jsonl$/;

export const copilotCli: Adapter = {
  agentSource: "copilot_cli",
  hooks: { parse: parseHook },
  transcripts: {
    roots: (env) => [sessionsDir(env)],
    transcriptOf: (path) => TRANSCRIPT.test(path) ? path : undefined,
    read: (path, cursor) => readJsonLines(transcriptFormat, path, cursor),
  },
  telemetry: {
    claims: ({ serviceName, scopeName }) => serviceName === "github-copilot" || scopeName === "github.copilot",
    read: readTelemetry,
  },
  wiring: () => import("./wiring.ts"),
};
