import type { Adapter } from "../adapter.ts";
import { readJsonLines } from "../common/json_lines.ts";
import { parseHook } from "./hooks.ts";
import { rolloutDirs } from "./paths.ts";
import { rolloutFormat } from "./rollout.ts";
import { readTelemetry } from "./telemetry.ts";

export const codex: Adapter = {
  agentSource: "codex",
  hooks: { parse: parseHook },
  transcripts: {
    roots: rolloutDirs,
    transcriptOf: (path) => /\.jsonl(\.zst)?$/.test(path) ? path : undefined,
    read: (path, cursor) => readJsonLines(rolloutFormat, path, cursor),
  },
  telemetry: {
    claims: ({ serviceName, scopeName }) => /^codex([-_ ]|$)/i.test(serviceName) || scopeName.startsWith("codex_"),
    read: readTelemetry,
  },
  wiring: () => import("./wiring.ts"),
};
