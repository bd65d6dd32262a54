import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import * as fc from "fast-check";
import assert from "node:assert/strict";
import type { Call } from "../calls/merge.ts";
import { parseOverrides } from "./overrides.ts";
import { PriceList } from "./price_list.ts";

const MILLION = 1_000_000;
const JUNE = Date.UTC(2026, 5, 1);

function priced(facts: Partial<Call>, overrides: object = {}) {
  const call = { ts: JUNE, agentSource: "genai", sessionId: "s", host: "h", callId: "c", inputTokens: 0, ...facts };
  return new PriceList(parseOverrides(JSON.stringify(overrides), "prices.json")).price(call);
}

function cost(facts: Partial<Call>, overrides?: object) {
  const { costUsd } = priced(facts, overrides);
  return costUsd && Number(costUsd.toFixed(6));
}

Deno.test("a one-hour cache write costs twice the input rate, and a five-minute one a quarter more", () => {
  const alpha = { "alpha-2": { input: 4, output: 20 } };
  const written = { model: "alpha-2", cacheCreationTokens: MILLION };
  assert.equal(cost({ ...written, cacheCreation1hTokens: MILLION }, alpha), 8);
  assert.equal(cost(written, alpha), 5);
  assert.equal(cost({ ...written, cacheCreation1hTokens: MILLION / 2 }, alpha), 6.5);
  assert.equal(cost({ ...written, model: "claude-sonnet-4-6", cacheCreation1hTokens: MILLION }), 6);
});

Deno.test("the long-context rate is chosen call by call, and cached input counts towards it", () => {
  const model = "claude-sonnet-4-5";
  assert.equal(cost({ model, inputTokens: 200_000 }), 0.6);
  assert.equal(cost({ model, inputTokens: 300_000 }), 1.8);
  assert.equal(cost({ model, inputTokens: 100_000, cacheReadTokens: 200_000 }), 0.6 + 0.12);
});

Deno.test("a call costs what its model did on its day, at its service tier", () => {
  const long = { model: "claude-sonnet-4-6", inputTokens: 300_000 };
  assert.deepEqual([cost({ ...long, ts: Date.UTC(2026, 1, 1) }), cost(long)], [1.8, 0.9]);
  const tiered = (serviceTier?: string) =>
    cost({ model: "gpt-5.4", inputTokens: 100_000, ts: Date.UTC(2026, 11, 1), serviceTier });
  assert.deepEqual([undefined, "default", "priority", "flex", "batch"].map(tiered), [0.25, 0.25, 0.5, 0.125, 0.125]);
});

Deno.test("a lookalike name has no price without a declared alias", () => {
  const call = { model: "alpha-2.1-small", inputTokens: MILLION };
  const alpha = { "alpha-2": { input: 4, output: 20 } };
  assert.equal(cost(call, alpha), undefined);
  assert.equal(cost(call, { ...alpha, "Alpha-2.1-Small": "alpha-2" }), 4);
  for (const model of ["claude-sonnet-4-6-small", "claude-opus-4-10", "claude-haiku-4-5.1", "gpt-5.4.1", "sonnet"]) {
    assert.equal(cost({ ...call, model }), undefined, model);
  }
});

Deno.test("a model is known under its releases and its gateways' prefixes", () => {
  const names = [
    "claude-sonnet-4-5-20250929",
    "claude-sonnet-4-5@20250929",
    "Claude-Sonnet-4.5",
    "claude-sonnet-4-6[1m]",
    "claude-sonnet-4-20250514",
    "claude-3-7-sonnet-latest",
    "anthropic/claude-sonnet-4-6",
    "global.anthropic.claude-sonnet-4-5-20250929-v1:0",
  ];
  for (const model of names) assert.equal(cost({ model, provider: "gateway", inputTokens: 100_000 }), 0.3, model);
});

Deno.test("what cannot be priced is unknown, and only a call that used nothing is free", () => {
  assert.equal(cost({ model: "unheard-of", inputTokens: 5 }), undefined);
  assert.equal(cost({ model: "unheard-of", error: "529", cacheReadTokens: 5 }), undefined);
  assert.equal(cost({ model: "gpt-5.4", inputTokens: undefined }), undefined);
  assert.equal(cost({ model: "claude-opus-4-6", serviceTier: "fast", inputTokens: 5 }), undefined);
  assert.equal(cost({ model: "deepseek-chat", provider: "ollama", inputTokens: 5 }), undefined);
  assert.equal(cost({ model: "unheard-of", error: "529", inputTokens: undefined }), 0);
});

Deno.test("what caching saved is net of what the writes cost", () => {
  const saved = (facts: Partial<Call>) => priced({ model: "claude-sonnet-4-6", ...facts }).cacheSavedUsd;
  assert.deepEqual([saved({ cacheReadTokens: MILLION }), saved({ cacheCreationTokens: MILLION })], [2.7, -0.75]);
});

Deno.test("of a user's prices the last that applies counts, and the bundled one if none does", () => {
  const own = {
    "claude-sonnet-4-6": [
      { input: 1, output: 0, from: "2026-05-01" },
      { input: 2, output: 0, from: "2026-05-01", above_tokens: MILLION },
      { input: 9, output: 0, service_tier: "fast" },
    ],
  };
  const call = { model: "claude-sonnet-4-6", inputTokens: MILLION };
  const cases = [{}, { inputTokens: 2 * MILLION }, { serviceTier: "fast" }, { ts: Date.UTC(2026, 3, 30) }];
  assert.deepEqual(cases.map((facts) => cost({ ...call, ...facts }, own)), [1, 4, 9, 3]);
});

Deno.test("a faulty price file is refused with the place of the fault", () => {
  const faults = {
    '{\n"a": {"input": 1 "output": 2}}': /not valid JSON.*line 2/,
    '{"a": {"input": 1}}': /"a.output" in prices.json is missing/,
    '{"a": {"input": -1, "output": 1}}': /"a.input" .* must be a number, 0 or more/,
    '{"a": [{"input": 1, "output": 1, "cached": 1}]}': /"a.0.cached" .* is not a known field/,
    '{"a": {"input": 1, "output": 1, "from": "2026-02-31"}}': /"a.from" .* must be a date/,
    '{"a": 3}': /"a" .* must be a price/,
    "[]": /prices.json must be an object/,
  };
  for (const [text, message] of Object.entries(faults)) {
    assert.throws(() => parseOverrides(text, "prices.json"), message);
  }
});

const listed = (await waitForUpdate())!.filter(({ id }) => /^(anthropic|openai|google|deepseek|perplexity)$/.test(id))
  .flatMap(({ id: provider, models }) => models.map(({ id: model }) => ({ provider, model })))
  .filter(({ provider, model }) => calcPrice({}, model, { providerId: provider })?.model_price.input_mtok);

Deno.test("a listed model's cost is the one that the price list itself works out", async () => {
  const count = fc.nat(150_000);
  const ts = fc.integer({ min: Date.UTC(2025, 0), max: Date.UTC(2027, 0) });
  await fc.assert(
    fc.property(
      fc.constantFrom(...listed),
      ts,
      fc.tuple(count, count, count, count, count, count),
      (entry, ts, counts) => {
        const [inputTokens, read, write, write1h, answer, reasoning] = counts;
        const theirs = calcPrice(
          {
            input_tokens: inputTokens + read + write + write1h,
            cache_read_tokens: read,
            cache_write_tokens: write + write1h,
            cache_write_1h_tokens: write1h,
            output_tokens: answer + reasoning + 1,
            output_reasoning_tokens: reasoning,
          },
          entry.model,
          { providerId: entry.provider, timestamp: new Date(ts) },
        )!;
        const { costUsd } = priced({
          ...entry,
          ts,
          inputTokens,
          cacheReadTokens: read,
          cacheCreationTokens: write + write1h,
          cacheCreation1hTokens: write1h,
          outputTokens: answer + reasoning + 1,
          reasoningTokens: reasoning,
        });
        assert.ok(Math.abs(costUsd! - theirs.total_price) < 1e-9, `${costUsd} for ${theirs.total_price}`);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
