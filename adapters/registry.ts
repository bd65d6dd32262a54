import type { Adapter } from "./adapter.ts";
import { claudeCode } from "./claude_code/mod.ts";
import { codex } from "./codex/mod.ts";
import { copilotCli } from "./copilot_cli/mod.ts";
import { genAi } from "./genai/mod.ts";
import { openClaw } from "./openclaw/mod.ts";

/** The catch-all for GenAI apps comes last, because the first adapter to claim some telemetry gets it. */
export const ADAPTERS: readonly Adapter[] = [claudeCode, codex, copilotCli, openClaw, genAi];
