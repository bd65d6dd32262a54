import assert from "node:assert/strict";
import { kindsOf, MINUTE, Stage } from "../../tests/support/stage.ts";

Deno.test("context_pressure goes by the latest request, not by the session's total", () => {
  const agent = new Stage().agent();
  for (let request = 0; request < 50; request++) agent.use(20_000);
  assert.deepEqual(agent.kinds, []);
});

for (
  const [name, window, contextPressureThreshold, limit] of [
    ["75% of the window", 1_000_000, undefined, 750_000],
    ["100,000 tokens when the window is unknown", undefined, undefined, 100_000],
    ["the user's threshold", 200_000, 30_000, 30_000],
  ] as const
) {
  Deno.test(`context_pressure starts at ${name}`, () => {
    const agent = new Stage({ contextPressureThreshold }).agent();
    assert.equal(agent.use(limit - 1, window), undefined);
    assert.deepEqual(kindsOf(agent.use(limit, window)), ["context_pressure"]);
  });
}

Deno.test("context_pressure is told once between compactions, and never to a subagent", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.use(160_000, 200_000);
  assert.equal(agent.subagent("helper").run("ls"), undefined);
  stage.wait(11 * MINUTE);
  assert.equal(agent.use(170_000, 200_000), undefined);
  assert.deepEqual(kindsOf(agent.start("compact")), []);
  assert.deepEqual(kindsOf(agent.use(160_000, 200_000)), ["context_pressure"]);
});

Deno.test("context_pressure waits for a new request after a resume or a switch, which may bring a larger window", () => {
  const changes = [["SessionStart", "resume"], ["SessionStart", "fork"], ["PostModelSwitch", undefined]] as const;
  for (const [eventType, trigger] of changes) {
    for (const [contextWindow, expected] of [[1_000_000, []], [200_000, ["context_pressure"]]] as const) {
      const stage = new Stage();
      const agent = stage.agent();
      agent.hook("Stop", { contextWindow: 200_000 });
      const totals = { inputTokens: 0, cacheReadTokens: 0, cacheCreationTokens: 0, outputTokens: 0 };
      stage.observe({ kind: "usage", ...agent.who, ts: stage.now, ...totals, contextTokens: 160_000 });
      agent.hook(eventType, { trigger });
      assert.deepEqual(kindsOf(agent.prompt()), []);
      agent.hook("PreToolUse", { contextWindow });
      assert.deepEqual(kindsOf(agent.use(161_000)), expected);
    }
  }
});
