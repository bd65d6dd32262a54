import type { VNode } from "preact";
import { NEUTRAL, seriesColor } from "./colors.ts";
import { t } from "./strings.ts";

const NAMES = new Map([
  ["claude_code", "Claude Code"],
  ["codex", "Codex"],
  ["copilot_cli", "Copilot CLI"],
  ["openclaw", "OpenClaw"],
]);
const COLORS = new Map([["claude_code", 6], ["codex", 1], ["copilot_cli", 0], ["openclaw", 4], ["genai", 3]]);

export function agentName(source: string): string {
  return source === "genai" ? t.genAiApps : NAMES.get(source) ?? source;
}

export function agentColor(source: string): string {
  return COLORS.has(source) ? seriesColor(COLORS.get(source)!) : NEUTRAL;
}

/** An agent's name, beside the colour that it has on every chart. */
export function Agent({ source }: { source: string }): VNode {
  return (
    <span class="agent">
      <Swatch color={agentColor(source)} />
      {agentName(source)}
    </span>
  );
}

export function Swatch({ color }: { color: string }): VNode {
  return <span class="swatch" style={{ background: color }} />;
}
