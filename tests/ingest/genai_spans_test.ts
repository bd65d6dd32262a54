/** An exporter sends each span when it ends, so a trace arrives in pieces, and its root last. */
import assert from "node:assert/strict";
import { exportOf, keyValues, nanos, recordedExport } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { snapshot } from "../support/tally.ts";

let tma1: Tma1;
Deno.test.beforeAll(async () => void (tma1 = await Tma1.start()));
Deno.test.afterAll(() => tma1[Symbol.asyncDispose]());

const USAGE = (input: number, more = {}) => (
  { "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": 10, ...more }
);
const CHAT = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-5" };
const AGENT = { "gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": "talk" };

/** `path` places a span in its trace: `1a` and `1b` are children of `1`. */
type Tree = Record<string, Record<string, string | number> & { name?: string; scope?: string }>;

const TREES: Record<string, { spans: Tree; inputs: number[] }> = {
  "an agent's span repeats the sum of its grandchildren": {
    spans: {
      "1": { ...AGENT, ...USAGE(300) },
      "1a": {},
      "1aa": { ...CHAT, ...USAGE(100) },
      "1ab": { ...CHAT, ...USAGE(200) },
    },
    inputs: [100, 200],
  },
  "only the agent's span has the usage": {
    spans: { "1": { ...AGENT, ...USAGE(300) }, "1a": CHAT },
    inputs: [300],
  },
  "a tool makes a call of its own": {
    spans: {
      "1": { ...CHAT, ...USAGE(100) },
      "1a": { name: "execute_tool summarise", "gen_ai.operation.name": "execute_tool" },
      "1aa": { ...CHAT, ...USAGE(40) },
    },
    inputs: [40, 100],
  },
  "OpenLLMetry wraps the Anthropic SDK's own span": {
    spans: {
      "1": {
        scope: "@traceloop/instrumentation-anthropic",
        ...CHAT,
        ...USAGE(700, { "gen_ai.usage.cache_read.input_tokens": 300 }),
      },
      "1a": { ...CHAT, ...USAGE(1000, { "gen_ai.usage.cache_read.input_tokens": 300 }) },
    },
    inputs: [700],
  },
  "OpenInference wraps OpenLLMetry, which does not know what was cached": {
    spans: {
      "1": {
        "openinference.span.kind": "LLM",
        "llm.token_count.prompt": 1000,
        "llm.token_count.completion": 10,
        "llm.token_count.prompt_details.cache_read": 300,
      },
      "1a": { ...CHAT, ...USAGE(1000) },
    },
    inputs: [700],
  },
};

function orders<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) => orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

for (const [name, { spans, inputs }] of Object.entries(TREES)) {
  Deno.test(`in every order of arrival, calls count once when ${name}`, async () => {
    const traceIds = await Promise.all(
      orders(Object.entries(spans)).map(async (order) => {
        const traceId = crypto.randomUUID().replaceAll("-", "");
        for (const [path, { name = "span", scope = "app", ...attributes }] of order) {
          const span = {
            traceId,
            spanId: path.padStart(16, "0"),
            parentSpanId: path.length > 1 ? path.slice(0, -1).padStart(16, "0") : undefined,
            name,
            startTimeUnixNano: nanos(path.length),
            endTimeUnixNano: nanos(10 - path.length),
            attributes: keyValues(attributes),
          };
          assert.equal((await tma1.otlp("traces", exportOf("Spans", scope, [span]))).status, 200);
        }
        return traceId;
      }),
    );
    const rows = await tma1.query("SELECT call_id, session_id, input_tokens FROM tma1_llm_calls ORDER BY 3");
    for (const traceId of traceIds) {
      const sessionId = spans["1"]["gen_ai.conversation.id"] ?? traceId;
      assert.deepEqual(
        rows.filter(({ call_id }) => call_id.startsWith(traceId)).map((row) => [row.session_id, row.input_tokens]),
        inputs.map((input) => [sessionId, input]),
      );
    }
  });
}

/** One export for each span of a recorded export. */
function splitExport(path: string) {
  return recordedExport(path).resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ scope, spans }) =>
      spans.map((span) => ({ resourceSpans: [{ resource, scopeSpans: [{ scope, spans: [span] }] }] }))
    )
  );
}

Deno.test("each dialect gives the same rows span by span, forwards or backwards, as in one export", async () => {
  const recordings = Recording.all().filter(({ agentSource }) => agentSource === "genai");
  const singles = recordings.flatMap((recording) => recording.files("otlp"))
    .filter((path) => /-traces\.[\w.]+$/.test(path)).flatMap(splitExport);
  const snapshots = [];
  for (
    const exports of [[{ resourceSpans: singles.flatMap((one) => one.resourceSpans) }], singles, singles.toReversed()]
  ) {
    await using own = await Tma1.start();
    for (const body of exports) assert.equal((await own.otlp("traces", body)).status, 200);
    snapshots.push(await snapshot(own));
  }
  assert.ok(snapshots[0].length > 100);
  assert.deepEqual(snapshots[1], snapshots[0]);
  assert.deepEqual(snapshots[2], snapshots[0]);
});
