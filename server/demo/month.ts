import type { Event } from "../../perception/events.ts";
import { HOUR, MINUTE } from "../../perception/time.ts";
import { millisToNanos, type Telemetry } from "../../shared/telemetry.ts";
import { claudeCode, codex, copilotCli } from "./agents.ts";
import { codingSession } from "./coding_session.ts";
import { Dice } from "./dice.ts";
import { Exporter } from "./exporter.ts";
import { gatewayMessage } from "./gateway.ts";
import { supportRequest } from "./support_bot.ts";

const DAYS = 30;
const AGENTS = [claudeCode, claudeCode, claudeCode, claudeCode, codex, codex, codex, copilotCli];
const WORKING_HOURS = [9, 10, 10, 11, 11, 13, 14, 14, 15, 15, 16, 17, 21];

/** A month of made-up work that ends at `now`, with two sessions still under way. */
export function demoMonth(now: number): { events: Event[]; telemetry: Telemetry } {
  const dice = new Dice(2001);
  const sent: Telemetry = { logs: [], spans: [], points: [] };
  const gateway = new Exporter(dice, sent, "openclaw-gateway", "cumulative");
  const supportBot = new Exporter(dice, sent, "support-bot", "cumulative");
  const sessions = [
    codingSession(dice, claudeCode, now - 19 * MINUTE, 30),
    codingSession(dice, codex, now - 8 * MINUTE, 20),
  ];

  for (let daysAgo = DAYS - 1; daysAgo >= 0; daysAgo--) {
    const midnight = new Date(new Date(now - daysAgo * 24 * HOUR).setHours(0, 0, 0, 0));
    const moments = (count: number, hour: () => number): number[] =>
      Array.from({ length: count }, () => +midnight + hour() * HOUR + dice.between(0, HOUR)).sort((a, b) => a - b);
    const isWeekend = midnight.getDay() % 6 === 0;
    for (const ts of moments(isWeekend ? dice.between(2, 3) : dice.between(4, 7), () => dice.pick(WORKING_HOURS))) {
      sessions.push(codingSession(dice, dice.pick(AGENTS), ts, dice.pick([0, 1, 1, 2, 3, 4, 9])));
    }
    for (const ts of moments(3, () => dice.between(7, 22))) sessions.push(gatewayMessage(dice, gateway, ts));
    for (const ts of moments(4, () => dice.between(0, 23))) supportRequest(dice, supportBot, ts);
  }

  // The dashboard opens on the last day, which should be a busy one whenever the demo is started.
  for (const hoursAgo of [2, 3, 5, 6, 8, 19, 21, 22]) {
    sessions.push(codingSession(dice, dice.pick(AGENTS), now - hoursAgo * HOUR, dice.between(1, 3)));
  }

  const events = sessions.flat().filter(({ ts }) => ts <= now).sort((a, b) => a.ts - b.ts);
  exportTokenCounts(events, new Exporter(dice, sent, "claude-code", "delta"));
  const end = millisToNanos(now);
  const [spans, points] = [sent.spans.filter((span) => span.end <= end), sent.points.filter(({ time }) => time <= end)];
  return { events, telemetry: { logs: [], spans, points } };
}

/** Claude Code's own metric, summed over each few minutes. */
function exportTokenCounts(events: readonly Event[], exporter: Exporter): void {
  const calls = events.filter((event) => event.kind === "call").filter((call) => call.agentSource === "claude_code");
  const types = {
    input: "inputTokens",
    output: "outputTokens",
    cacheRead: "cacheReadTokens",
    cacheCreation: "cacheCreationTokens",
  } as const;
  for (const group of Map.groupBy(calls, ({ ts, model }) => `${Math.floor(ts / (5 * MINUTE))} ${model}`).values()) {
    const { ts, model = "" } = group.at(-1)!;
    for (const [type, field] of Object.entries(types)) {
      const tokens = group.reduce((sum, call) => sum + (call[field] ?? 0), 0);
      exporter.measure("sum", "claude_code.token.usage", "tokens", ts, tokens, { type, model });
    }
  }
}
