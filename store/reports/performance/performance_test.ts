import { deepEqual, equal, rejects } from "node:assert/strict";
import type { Event } from "../../../perception/events.ts";
import { loadSettings } from "../../../shared/settings.ts";
import { ScratchFolder } from "../../../tests/support/scratch_folder.ts";
import { Store } from "../../store.ts";
import { telemetryRows } from "../../telemetry_rows.ts";
import { dearestCalls } from "../dearest_calls.ts";
import { liveSessions } from "../live_sessions.ts";
import { usage } from "../usage.ts";
import { weekPattern } from "../week_pattern.ts";
import { gateway } from "./gateway.ts";
import { latency, modelPerformance } from "./models.ts";
import { permissionWaits, toolPerformance } from "./tools.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** A Monday. */
const NOON = Date.UTC(2026, 2, 2, 12);

const inSession = (sessionId: string, after: number) => ({ ts: NOON + after, agentSource: "claude_code", sessionId });
const call = (sessionId: string, after: number, facts = {}) =>
  ({
    kind: "call",
    ...inSession(sessionId, after),
    origin: "log",
    callId: crypto.randomUUID(),
    model: "gpt-5.4",
    inputTokens: 10,
    outputTokens: 100,
    ...facts,
  }) as Event;
const step = (sessionId: string, after: number, eventType: string, facts = {}) =>
  ({ kind: "activity", ...inSession(sessionId, after), origin: "hook", eventType, ...facts }) as Event;

function tool(sessionId: string, start: number, end: number, facts = {}) {
  const common = { kind: "tool", origin: "hook", toolUseId: crypto.randomUUID(), toolName: "Bash" };
  return [{ ...common, ...inSession(sessionId, start) }, {
    ...common,
    ...inSession(sessionId, end),
    outcome: "ok",
    ...facts,
  }] as Event[];
}

function point(name: string, after: number, value: number, attributes: Record<string, string>, facts = {}) {
  const nanos = (ms: number) => BigInt(ms) * 1_000_000n;
  const { startedAfter = -HOUR, ...others } = facts as { startedAfter?: number };
  return {
    emitter: {
      serviceName: "openclaw",
      resourceAttributes: {},
      resourceSchemaUrl: "",
      scopeName: "",
      scopeVersion: "",
      scopeAttributes: {},
      scopeSchemaUrl: "",
    },
    ...{
      name: `openclaw.${name}`,
      description: "",
      unit: "1",
      metricType: "sum",
      temporality: "cumulative",
      monotonic: true,
    } as const,
    start: nanos(NOON + startedAfter),
    time: nanos(NOON + after),
    attributes: Object.fromEntries(Object.entries(attributes).map(([key, label]) => [`openclaw.${key}`, label])),
    value,
    ...others,
  };
}

Deno.test("the dashboard's reports", async (t) => {
  using folder = new ScratchFolder();
  const store = await Store.open(loadSettings({ TMA1_DATA_DIR: folder.root }));
  const edges = [NOON, NOON + HOUR, NOON + 2 * HOUR];

  await t.step("buckets of unequal length each get their own calls", async () => {
    const uneven = [0, 24, 48, 71, 95].map((hours) => NOON + hours * HOUR);
    const times = uneven.slice(0, -1).flatMap((edge, at) => [edge, uneven[at + 1]! - 1]);
    await store.write({ events: times.map((ts) => call("uneven", ts - NOON)) });
    const { rows } = await usage(store, { sessionId: "uneven" }, { edges: uneven });
    deepEqual(rows.map(({ bucket, usage }) => [bucket, usage.calls]), [[0, 2], [1, 2], [2, 2], [3, 2]]);
    for (const wrong of [[NOON], [NOON, NOON], [NOON, NaN], [0.5, 2]]) {
      await rejects(usage(store, {}, { edges: wrong }), /rising times/);
    }
  });

  await t.step("latency leaves out failed calls, and speed the wait for the first token", async () => {
    const filter = { sessionId: "timed" };
    const timed = [1000, 2000, 6000].map((durationMs, at) =>
      call("timed", at * 40 * MINUTE, { durationMs, ttftMs: 500 })
    );
    await store.write({ events: [...timed, call("timed", 1, { durationMs: 90_000, error: "529" }), call("timed", 2)] });
    deepEqual(Object.values(await latency(store, filter)).map(Math.round), [2000, 5600, 500, 500]);
    const { totals, models, buckets, errors } = await modelPerformance(store, filter, edges);
    deepEqual([totals.calls, totals.failedCalls, totals.tokensPerSecond, models.length], [4, 1, 40, 1]);
    deepEqual(buckets.map(({ bucket, latency }) => [bucket, latency.p50Ms]), [[0, 1500], [1, 6000]]);
    deepEqual(errors, [{ error: "529", model: "gpt-5.4", count: 1, ts: NOON + 1, sessionId: "timed" }]);
  });

  await t.step("a limit keeps the dearest rows and the whole totals", async () => {
    await store.write({ events: [call("dear", 0, { inputTokens: 100_000 }), call("unpriced", 0, { model: "own" })] });
    const [whole, top] = [await usage(store, {}), await usage(store, {}, { groupBy: ["session"], limit: 1 })];
    deepEqual([top.rows.map(({ sessionId }) => sessionId), top.totals], [["dear"], whole.totals]);
    equal((await dearestCalls(store, {}))[0]!.sessionId, "dear");
  });

  await t.step("a denied call is no failure, and has no duration", async () => {
    const events = [
      tool("tools", 0, 300),
      tool("tools", 0, 9000, { outcome: "failed", durationMs: 100, output: "boom" }),
      tool("tools", HOUR, HOUR + 50_000, { outcome: "denied" }),
    ];
    await store.write({ events: events.flat() });
    const { totals, buckets, failures, slowest } = await toolPerformance(store, { sessionId: "tools" }, edges);
    deepEqual(totals, { calls: 3, failed: 1, stopped: 1, p50Ms: 200, p95Ms: 290, totalMs: 400 });
    deepEqual(buckets.map(({ calls }) => calls), [2, 1]);
    deepEqual([failures.map(({ error }) => error), slowest.map(({ durationMs }) => durationMs)], [["boom"], [
      300,
      100,
    ]]);
  });

  await t.step("a permission wait ends when the tool begins to run", async () => {
    const asked = (after: number) => step("asks", after, "PermissionRequest", { toolName: "Bash" });
    const running = tool("asks", -5000, 30_000, { durationMs: 35_000 });
    const events = [
      asked(10),
      ...tool("asks", 0, 9010, { durationMs: 2000 }),
      ...running,
      asked(HOUR),
      ...tool("asks", HOUR, 2 * HOUR),
    ];
    await store.write({ events });
    const [{ requests, totalMs }] = await permissionWaits(store, { sessionId: "asks" });
    deepEqual([requests, totalMs], [2, 7000]);
  });

  await t.step("the week's pattern follows the zone's clock", async () => {
    const hourIn = async (zone: string) => (await weekPattern(store, { sessionId: "dear" }, zone)).indexOf(1);
    deepEqual([await hourIn("UTC"), await hourIn("Asia/Kolkata"), await hourIn("Pacific/Auckland")], [12, 17, 25]);
  });

  await t.step("a session is live until it ends or falls quiet, and again once resumed", async () => {
    const now = 200 * HOUR;
    const events = [
      call("working", now - MINUTE),
      call("quiet", now - 11 * MINUTE),
      ...["ended", "resumed"].flatMap((id) => [call(id, now - 5 * MINUTE), step(id, now - 4 * MINUTE, "SessionEnd")]),
      call("resumed", now - 2 * MINUTE),
    ];
    await store.write({ events });
    deepEqual((await liveSessions(store, {}, NOON + now)).map(({ sessionId }) => sessionId), ["working", "resumed"]);
  });

  await t.step("the gateway's cumulative metrics count what they gained, across a restart", async () => {
    const done = { channel: "slack", outcome: "completed" };
    const points = [
      ...[[-MINUTE, 10], [MINUTE, 12], [2 * MINUTE, 15], [3 * HOUR, 99]].map(([after, value]) =>
        point("message.processed", after!, value!, done)
      ),
      point("message.processed", 9 * MINUTE, 2, done, { startedAfter: 5 * MINUTE }),
      ...[1, 2].map((after) =>
        point("message.processed", after, 1, { ...done, outcome: "error" }, { temporality: "delta" })
      ),
      ...["input", "output", "total"].map((token) => point("tokens", MINUTE, 50, { channel: "slack", token })),
      point("queue.wait_ms", MINUTE, 600, { lane: "main" }, { metricType: "histogram", count: 3 }),
    ];
    await store.write({ events: [], telemetry: telemetryRows({ logs: [], spans: [], points }, store.host) });
    const { channels: [slack], lanes, outcomes } = await gateway(store, { since: NOON, until: NOON + HOUR });
    deepEqual([slack!.processed, slack!.failed, slack!.tokens, outcomes], [9, 2, 100, { completed: 7, error: 2 }]);
    deepEqual(lanes, [{ name: "main", jobs: 3, meanWaitMs: 200, meanDepth: undefined }]);
  });
  await store.close();
});
