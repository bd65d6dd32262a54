/** The ways in which one call comes to be counted twice, or not at all. */
import assert from "node:assert/strict";
import { clientOf } from "../../proto/client.ts";
import { PerformanceService } from "../../proto/gen/tma1/v1/performance_pb.ts";
import { exportOf, keyValues, nanos } from "../support/otlp_json.ts";
import { Tma1 } from "../support/server.ts";
import { gain } from "../support/tally.ts";
import {
  at,
  claudeAnswer,
  claudePath,
  codexLine,
  codexPath,
  codexStart,
  codexTotal,
  jsonLines,
} from "../support/transcript_lines.ts";

const DAY = 86_400;
const [DELTA, CUMULATIVE] = [1, 2];
const CLAUDE_SCOPE = "com.anthropic.claude_code";

let tma1: Tma1;
Deno.test.beforeAll(async () => void (tma1 = await Tma1.start()));
Deno.test.afterAll(() => tma1[Symbol.asyncDispose]());

async function counted(act: () => unknown) {
  const { calls, total } = await gain(tma1, act);
  return { calls, total };
}

function append(path: string, ...lines: unknown[]) {
  return counted(() => tma1.write(path, jsonLines(...lines), { append: true }));
}

function tokenMetric(name: string, temporality: number, series: Record<string, number[]>, labels = {}) {
  const dataPoints = Object.entries(series).flatMap(([type, values]) =>
    values.map((asDouble, index) => ({
      attributes: keyValues({ type, "openclaw.token": type, ...labels }),
      startTimeUnixNano: nanos(temporality === DELTA ? index : 0),
      timeUnixNano: nanos(index + 1),
      asDouble,
    }))
  );
  return { name, sum: { aggregationTemporality: temporality, isMonotonic: true, dataPoints } };
}

Deno.test("one reply on several lines, with no request id, is one call", async () => {
  const lines = [1, 2, 3].map(() => claudeAnswer("msg_blocks", 100));
  assert.deepEqual(await append(claudePath("blocks"), ...lines), { calls: 1, total: 100 });
});

Deno.test("two replies with the same usage are two calls", async () => {
  const lines = [claudeAnswer("msg_twin_1", 100), claudeAnswer("msg_twin_2", 100)];
  assert.deepEqual(await append(claudePath("twins"), ...lines), { calls: 2, total: 200 });
});

Deno.test("a reply's last usage replaces its early snapshots, also in a later read", async () => {
  const snapshots = (id: string, ...outputs: number[]) => outputs.map((output) => claudeAnswer(id, 0, output));
  const path = claudePath("snapshots");
  assert.deepEqual(await append(path, ...snapshots("msg_at_once", 4, 4, 210)), { calls: 1, total: 210 });
  assert.deepEqual(await append(path, ...snapshots("msg_late", 4, 4)), { calls: 1, total: 4 });
  assert.deepEqual(await append(path, ...snapshots("msg_late", 210)), { calls: 0, total: 206 });
});

Deno.test("an advisor and a compaction inside a request are calls of their own, at their own models", async () => {
  const round = { type: "message", input_tokens: 40, output_tokens: 10 };
  const iterations = [
    { type: "compaction", input_tokens: 7, output_tokens: 3 },
    round,
    { type: "advisor_message", model: "claude-opus-4-7", input_tokens: 900, output_tokens: 100 },
    round,
  ];
  const lines = [1, 2].map(() => claudeAnswer("msg_advised", 80, 20));
  for (const { message } of lines) Object.assign(message.usage, { iterations });
  assert.deepEqual(await append(claudePath("advised"), ...lines), { calls: 3, total: 1110 });
  assert.deepEqual(await append(claudePath("advised-copy"), ...lines), { calls: 0, total: 0 });
  const { model } = lines[0]!.message;
  assert.deepEqual(
    await tma1.query("SELECT purpose, model FROM tma1_llm_calls WHERE call_id LIKE 'msg_advised%' ORDER BY call_id"),
    [
      { purpose: "request total", model },
      { purpose: "compaction", model },
      { purpose: "advisor", model: "claude-opus-4-7" },
    ],
  );
});

for (const places of [["nested"], ["progress"], ["beside"], ["nested", "progress"]]) {
  Deno.test(`a subagent's call counts once, for its parent's session: ${places.join(" and ")}`, async () => {
    const sessionId = places.join("-");
    const call = claudeAnswer(`msg_child_${sessionId}`, 300);
    const data = { type: "agent_progress", agentId: "a1", message: call };
    const written = {
      nested: [claudePath(`${sessionId}/subagents/agent-a1`), call],
      beside: [claudePath("agent-a1"), { ...call, sessionId, isSidechain: true }],
      progress: [claudePath(sessionId), { type: "progress", timestamp: at(0), data }],
    };
    await append(claudePath(sessionId), claudeAnswer(`msg_parent_${sessionId}`, 500));
    for (const place of places) await append(...written[place as "nested"] as [string, object]);
    assert.deepEqual(
      await tma1.query(
        `SELECT agent_id, input_tokens FROM tma1_llm_calls WHERE session_id = '${sessionId}' ORDER BY 2`,
      ),
      [{ agent_id: "a1", input_tokens: 300 }, { agent_id: null, input_tokens: 500 }],
    );
  });
}

Deno.test("a call is a change in Codex's running total, also across reads", async () => {
  const totals = [codexTotal(10, 900), codexTotal(20, 900), codexTotal(30, 2000)];
  assert.deepEqual(await append(codexPath("totals"), ...codexStart(0, "totals"), ...totals), { calls: 2, total: 2000 });
  assert.deepEqual(await append(codexPath("totals"), codexTotal(40, 2000)), { calls: 0, total: 0 });
  assert.deepEqual(await append(codexPath("totals"), codexTotal(50, 2050)), { calls: 1, total: 50 });
});

Deno.test("a running total that starts again loses nothing", async () => {
  const totals = [codexTotal(10, 900), codexTotal(20, 2000), codexTotal(30, 400), codexTotal(40, 1000)];
  assert.deepEqual(await append(codexPath("again"), ...codexStart(0, "again"), ...totals), { calls: 4, total: 3000 });
});

for (const order of [["parent", "fork"], ["fork", "parent"]] as const) {
  for (const marked of [true, false]) {
    const name = `${order[0]} first, ${marked ? "marked as a fork" : "unmarked"}`;
    Deno.test(`the history that a fork replays counts once, on its own day: ${name}`, async () => {
      const [parent, fork] = ["parent", "fork"].map((role) => `${role}-${order[0]}-${marked}`) as [string, string];
      const history = (start: number, pace: number) => [
        ...codexStart(start, parent),
        codexTotal(start + pace, 300),
        codexTotal(start + 2 * pace, 700),
      ];
      const meta = codexLine(DAY, "session_meta", { id: fork, forked_from_id: marked ? parent : undefined });
      const files = {
        parent: () => append(codexPath(parent), ...history(0, 10)),
        fork: () => append(codexPath(fork), meta, ...history(DAY, 0.001), codexTotal(DAY + 10, 760)),
      };
      for (const role of order) await files[role]();
      assert.deepEqual(
        await tma1.query(`SELECT session_id, date_part('day', ts) AS day, input_tokens AS tokens FROM tma1_llm_calls
          WHERE session_id IN ('${parent}', '${fork}') ORDER BY ts`),
        [[parent, 8, 300], [parent, 8, 400], [fork, 9, 60]]
          .map(([session_id, day, tokens]) => ({ session_id, day, tokens })),
      );
    });
  }
}

Deno.test("cache and reasoning tokens are parts of Codex's figures, and Claude's input leaves the cache out", async () => {
  const nested = {
    input_tokens: 1000,
    cached_input_tokens: 600,
    cache_write_input_tokens: 100,
    output_tokens: 80,
    reasoning_output_tokens: 30,
  };
  const apart = claudeAnswer("msg_buckets", 300, 80);
  Object.assign(apart.message.usage, {
    cache_read_input_tokens: 600,
    cache_creation_input_tokens: 100,
    output_tokens_details: { thinking_tokens: 30 },
  });
  const one = { calls: 1, total: 1080 };
  assert.deepEqual(await append(codexPath("buckets-a"), ...codexStart(0, "buckets-a"), codexTotal(1, nested)), one);
  assert.deepEqual(await append(claudePath("buckets-b"), apart), one);
  const rows = await tma1.query(`
    SELECT input_tokens, cache_read_tokens, cache_creation_tokens, output_tokens, reasoning_tokens
    FROM tma1_llm_calls WHERE session_id LIKE 'buckets-%'`);
  assert.deepEqual(rows.map(Object.values), [[300, 600, 100, 80, 30], [300, 600, 100, 80, 30]]);
});

Deno.test("a metric is read by its declared temporality, with its series apart, and is never a call", async () => {
  const series = { input: [5, 8, 12], output: [100, 200] };
  const metrics = exportOf("Metrics", "openclaw", [
    tokenMetric("openclaw.tokens", DELTA, series, { "openclaw.channel": "delta" }),
    tokenMetric("openclaw.tokens", CUMULATIVE, series, { "openclaw.channel": "cumulative" }),
  ]);
  for (const _retry of [1, 2]) {
    assert.deepEqual(await counted(() => tma1.otlp("metrics", metrics)), { calls: 0, total: 0 });
  }
  const { channels } = await clientOf(PerformanceService, tma1.url).getGateway({});
  const tokens = Object.fromEntries(channels.map(({ name, tokens }) => [name, Number(tokens)]));
  assert.deepEqual(tokens, { delta: 25 + 300, cumulative: 12 + 200 });
});

for (const requestId of ["req_thrice", undefined]) {
  Deno.test(`a call in metrics, a log and a transcript is one, ${requestId ? "with" : "without"} a request id`, async () => {
    const sessionId = `thrice-${requestId}`;
    const attributes = keyValues({
      "event.name": "api_request",
      "session.id": sessionId,
      input_tokens: 100,
      output_tokens: 7,
      ...requestId && { request_id: requestId },
    });
    const metric = tokenMetric("claude_code.token.usage", DELTA, { input: [100], output: [7] });
    const reported = await counted(async () => {
      await tma1.otlp("metrics", exportOf("Metrics", CLAUDE_SCOPE, [metric]));
      await tma1.otlp("logs", exportOf("Logs", CLAUDE_SCOPE, [{ timeUnixNano: nanos(1), attributes }]));
    });
    assert.deepEqual(reported, { calls: 1, total: 107 });
    const line = claudeAnswer(`msg_${sessionId}`, 100, 7, { requestId });
    assert.deepEqual(await append(claudePath(sessionId), line), { calls: 0, total: 0 });
  });
}

Deno.test("history in the folders and file names of older versions is found", async () => {
  const inConfig = ".config/claude/projects/-shop/old.jsonl";
  assert.deepEqual(await append(inConfig, claudeAnswer("msg_old", 40)), { calls: 1, total: 40 });

  const usage = { inputTokens: 901, outputTokens: 100 };
  const shutdown = (id: string) => (
    { type: "session.shutdown", id, timestamp: at(0), data: { modelMetrics: { m: { requests: { count: 3 }, usage } } } }
  );
  const flat = ".copilot/session-state/old.jsonl";
  assert.deepEqual(await append(flat, shutdown("first"), shutdown("second")), { calls: 3, total: 1001 });
});
