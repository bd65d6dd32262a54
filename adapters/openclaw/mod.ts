import type { Adapter } from "../adapter.ts";
import { readJsonLines } from "../common/json_lines.ts";
import { readDatabase } from "./database.ts";
import { entryFormat } from "./entries.ts";
import { agentsDirs, transcriptOf } from "./paths.ts";
import { readTelemetry } from "./telemetry.ts";

export const openClaw: Adapter = {
  agentSource: "openclaw",
  transcripts: {
    roots: agentsDirs,
    transcriptOf,
    read: (path, cursor) =>
      path.endsWith(".sqlite") ? readDatabase(path, cursor) : readJsonLines(entryFormat, path, cursor),
  },
  telemetry: {
    claims: ({ serviceName, scopeName }) => scopeName === "openclaw" || serviceName.startsWith("openclaw"),
    read: readTelemetry,
  },
};
