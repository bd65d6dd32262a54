import assert from "node:assert/strict";
import { resourcesOf } from "../../bench/benchmark.ts";
import { logsExport, nanos, spanOf, spansExport } from "../support/otlp_exports.ts";
import { keyValues } from "../support/otlp_json.ts";
import { Tma1 } from "../support/server.ts";
import { claudeAnswer, claudePath, codexLine, codexPath, codexStart, jsonLines } from "../support/transcript_lines.ts";

const MAX_MB = 1000;
const MAX_VALUE_CHARS = 65_536;

const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const SHAPES = { deep: nested(200_000), endless: nested(15e6), wide: `[${"{},".repeat(10e6)}{}]` };

Deno.test("oversized input, in bounded memory", async (t) => {
  await using tma1 = new Tma1();
  const step = (name: string, test: () => Promise<void>) =>
    t.step(name, async () => {
      await tma1.restart();
      await test().catch((error) => assert.fail(`${error.stack}\n${tma1.output}`));
      assert.equal((await tma1.status()).status, "ok");
      const { peakMemory } = resourcesOf(tma1.process!.pid);
      assert.ok(peakMemory < MAX_MB, `${peakMemory} MB`);
    });

  await step("costs a transcript only its own line", async () => {
    const toolUse = (input: string) => {
      const line = claudeAnswer(crypto.randomUUID(), 0);
      line.message.content = [{ type: "tool_use", id: crypto.randomUUID(), name: "X", input: "INPUT" }];
      return `${JSON.stringify(line).replace('"INPUT"', `{"value":${input}}`)}\n`;
    };
    for (const input of [`"${"x".repeat(100e6)}"`, ...Object.values(SHAPES)]) {
      tma1.write(claudePath("large"), toolUse(input) + jsonLines(claudeAnswer(crypto.randomUUID(), 1)), {
        append: true,
      });
    }
    const calls = Object.values(SHAPES).map((shape, index) =>
      codexLine(1, "response_item", { type: "function_call", name: "x", call_id: `call_${index}`, arguments: shape })
    );
    const id = crypto.randomUUID();
    tma1.write(codexPath(id), jsonLines(...codexStart(0, id), ...calls));
    assert.equal(await tma1.count("tma1_llm_calls WHERE input_tokens = 1"), 4);
    const { broken_lines, unreadable } = (await tma1.status()).transcripts;
    assert.deepEqual([broken_lines >= 3, unreadable], [true, []]);
  });

  await step("costs no hook but its own", async () => {
    for (const input of Object.values(SHAPES)) {
      await tma1.hook(`{"hook_event_name":"PreToolUse","session_id":"hooked","tool_name":"X","tool_input":${input}}`);
    }
    const long = "x".repeat(5e6);
    await tma1.hook({
      hook_event_name: "PreToolUse",
      session_id: "hooked",
      cwd: `/${"a/".repeat(1e6)}`,
      tool_name: long,
      tool_input: { file_path: long },
    });
    await tma1.hook({ hook_event_name: "Stop", session_id: "hooked" });
    assert.equal(await tma1.count("tma1_activity WHERE session_id = 'hooked' AND event_type = 'Stop'"), 1);
    assert.equal(await tma1.count("tma1_activity t WHERE length(to_json(t)) > 50000"), 0);
  });

  await step("is stored clipped from OTLP, where JSON stays JSON", async () => {
    const long = "word ".repeat(1e6);
    const messages = JSON.stringify([{ role: "user", parts: [{ type: "text", content: long }] }]);
    const chat = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-5" };
    const spans = [messages, ...Object.values(SHAPES)].map((value, index) =>
      spanOf(index + 1, { ...chat, "gen_ai.input.messages": value })
    );
    for (const span of spans) assert.equal((await tma1.otlp("traces", spansExport([span]))).status, 200);
    const log = { timeUnixNano: nanos(Date.now()), body: { stringValue: long }, attributes: keyValues({ long }) };
    assert.equal((await tma1.otlp("logs", logsExport([log], long))).status, 200);

    const stored = await tma1.query("SELECT attributes FROM tma1_otlp_spans ORDER BY span_id");
    const values = stored.map(({ attributes }) => JSON.parse(attributes)["gen_ai.input.messages"]);
    assert.deepEqual(values.map(({ length }) => length <= MAX_VALUE_CHARS), [true, true, true, true]);
    assert.match(JSON.parse(values[0])[0].parts[0].content, /^(word )+\w*…$/);
    assert.equal(await tma1.count(`tma1_otlp_logs t WHERE length(to_json(t)) < ${5 * MAX_VALUE_CHARS}`), 1);
  });

  await step("is refused where a small export would fill the store with one resource", async () => {
    const { status, text } = await tma1.otlp("logs", logsExport(Array(100_000).fill({}), "x".repeat(60_000)));
    assert.deepEqual([status, /smaller batches/.test(text)], [400, true]);
  });
});
