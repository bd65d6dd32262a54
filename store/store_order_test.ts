import * as fc from "fast-check";
import assert from "node:assert/strict";
import { ScratchFolder } from "../tests/support/scratch_folder.ts";
import { loadSettings } from "../shared/settings.ts";
import { sql } from "./sql.ts";
import { Store } from "./store.ts";
import { callReports, countedCalls, sessions, toolCalls } from "./tables.ts";

const START = Date.UTC(2027, 0, 2);
const few = (...values) => fc.constantFrom(...values);
const inSession = {
  ts: fc.integer({ min: START, max: START + 5 }),
  agentSource: few("claude_code"),
  sessionId: few("s1", "s2"),
};

const call = fc.record({
  kind: few("call"),
  ...inSession,
  origin: few("transcript", "log", "span", "copy"),
  callId: few("a", "b", "c", "d"),
  aliasId: few(undefined, undefined, "a", "e"),
  model: few(undefined, "claude-sonnet-4-6"),
  inputTokens: few(undefined, 0, 10),
  outputTokens: few(undefined, 4, 210),
  error: few(undefined, undefined, "400"),
  scope: few(undefined, "x"),
  standIn: few(undefined, 1, 2),
  coversFrom: few(undefined, START + 3),
});
const session = fc.record({
  kind: few("session"),
  ...inSession,
  cwd: few(undefined, "/a", "/b"),
  title: few(undefined, "one", "two"),
});
const tool = fc.record({
  kind: few("tool"),
  ...inSession,
  origin: few("transcript", "hook"),
  toolUseId: few("t1", "t2"),
  outcome: few(undefined, "ok", "failed", "denied"),
});

Deno.test("Store derives the same calls, tool calls and sessions from any order, batching and repetition", async () => {
  using folder = new ScratchFolder();
  const store = await Store.open(loadSettings({ TMA1_DATA_DIR: folder.root }));
  const derive = async (batches) => {
    await store.engine.write(async (writer) => {
      for (const table of [callReports, countedCalls, sessions, toolCalls]) await writer.remove(table, sql`TRUE`);
    });
    for (const events of batches) await store.write({ events });
    return [
      await store.query(sql`SELECT * FROM ${countedCalls} ORDER BY call_id`),
      await store.query(sql`SELECT * FROM ${toolCalls} ORDER BY tool_key`),
      await store.query(sql`SELECT session_id, cwd, title FROM ${sessions} WHERE cwd > '' OR title > '' ORDER BY 1`),
    ];
  };

  const events = fc.array(fc.oneof(call, call, session, tool), { minLength: 4, maxLength: 10 });
  const arrivals = events.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray([...all, ...all.slice(0, 2)], { minLength: all.length + 2 }))
  );
  const property = fc.asyncProperty(arrivals, async ([all, shuffled]) => {
    assert.deepEqual(await derive(shuffled.map((event) => [event])), await derive([all]));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 }).finally(() => store.close());
});
