import type { Adapter } from "./adapter.ts";
import { claudeCode } from "./claude_code/mod.ts";

/** The catch-all for GenAI apps comes last, because the first adapter to claim some telemetry gets it. */
export const ADAPTERS: readonly Adapter[] = [claudeCode];
