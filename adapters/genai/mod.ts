import type { Adapter } from "../adapter.ts";
import { readTelemetry } from "./telemetry.ts";

/** Any app whose SDK traces its model calls. */
export const genAi: Adapter = {
  agentSource: "genai",
  telemetry: { claims: () => true, read: readTelemetry },
};
