import { describeTool } from "../../adapters/common/describe_tool.ts";
import type { Event } from "../../perception/events.ts";
import type { DemoAgent } from "./agents.ts";
import type { Dice } from "./dice.ts";
import type { Exporter } from "./exporter.ts";
import { Thread } from "./thread.ts";

const openClaw: DemoAgent = {
  agentSource: "openclaw",
  provider: "anthropic",
  models: ["claude-sonnet-4-6"],
  subagentModel: "claude-haiku-4-5",
  contextWindow: 200_000,
  describe: (name, input, cwd) => describeTool({ shell: ["exec"], fetch: ["web_fetch"] }, name, input, cwd),
};

const ERRANDS = [
  [
    "Is the staging site up?",
    "web_fetch",
    { url: "https://staging.example.com/health" },
    '{"status":"ok"}',
    "Yes, staging is healthy.",
  ],
  [
    "How full is the build server's disk?",
    "exec",
    { command: "df -h /" },
    "/dev/sda1  200G  142G  58G  71% /",
    "It is **71%** full.",
  ],
  [
    "Summarise what was merged today",
    "exec",
    { command: "git log --since=midnight --oneline" },
    "3f2a1c9 Rework cartTotal",
    "One change: the cart now rounds once.",
  ],
] as const;

const TOKEN_FIELDS = {
  input: "inputTokens",
  output: "outputTokens",
  cache_read: "cacheReadTokens",
  cache_write: "cacheCreationTokens",
} as const;

/** One message to an OpenClaw gateway: its transcript is returned, and its spans and metrics are exported. */
export function gatewayMessage(dice: Dice, exporter: Exporter, arrived: number): Event[] {
  const channel = dice.pick(["slack", "slack", "telegram", "webchat"]);
  const lane = dice.pick(["main", "main", "cron"]);
  const [question, tool, input, result, answer] = dice.pick(ERRANDS);
  const where = { ts: arrived, agentSource: "openclaw" as const, sessionId: `oc:main:${dice.uuid()}` };
  const thread = new Thread(dice, openClaw, where, dice.pick(openClaw.models), "/demo/assistant");
  const failed = dice.chance(0.05);

  const waited = thread.wait(180);
  thread.events.push({ kind: "session", ...where, cwd: thread.cwd });
  thread.prompt(question);
  thread.use([tool, input], failed ? "The request timed out." : result, { ms: 500, failed });
  thread.answer(failed ? "I could not find out: the request timed out." : answer);

  const { ts } = where;
  const attributes = { "openclaw.channel": channel, "openclaw.outcome": failed ? "error" : "completed" };
  const error = failed ? "timeout" : undefined;
  const parent = exporter.span("openclaw.message.processed", arrived, ts, { attributes, error });
  exporter.span("openclaw.run", arrived + waited, ts, {
    parent,
    attributes: { ...attributes, "openclaw.model": thread.model },
  });
  exporter.measure("sum", "openclaw.message.queued", "1", ts, 1, { "openclaw.channel": channel });
  exporter.measure("sum", "openclaw.message.processed", "1", ts, 1, attributes);
  exporter.measure("histogram", "openclaw.message.duration_ms", "ms", ts, ts - arrived, attributes);
  exporter.measure("histogram", "openclaw.queue.wait_ms", "ms", ts, waited, { "openclaw.lane": lane });
  exporter.measure("histogram", "openclaw.queue.depth", "1", ts, dice.between(0, 3), { "openclaw.lane": lane });
  for (const [token, field] of Object.entries(TOKEN_FIELDS)) {
    const tokens = thread.events.reduce((sum, event) => sum + (event.kind === "call" ? event[field] ?? 0 : 0), 0);
    exporter.measure("sum", "openclaw.tokens", "1", ts, tokens, {
      "openclaw.channel": channel,
      "openclaw.token": token,
    });
  }
  for (const state of ["processing", "idle"]) {
    exporter.measure("sum", "openclaw.session.state", "1", ts, 1, { "openclaw.state": state });
  }
  return thread.events;
}
