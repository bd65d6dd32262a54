/** What the store suite writes: the last days of the demo, every recorded export, and text that is hard to carry. */
import { readFileSync } from "node:fs";
import type { Event } from "../../perception/events.ts";
import { Perception } from "../../perception/mod.ts";
import { replay } from "../../perception/replay.ts";
import { demoMonth } from "../../server/demo/month.ts";
import { prepareEvents } from "../../server/prepare.ts";
import { batchOf, readExport } from "../../server/read_export.ts";
import { millisToNanos, type Signal } from "../../shared/telemetry.ts";
import type { Batch, Store } from "../../store/store.ts";
import { promptInsights } from "../../store/tables.ts";
import { Recording } from "./recordings.ts";

export const HOST = "laptop";
/** New York's clocks went back two days before. */
export const NOW = Date.parse("2026-11-03T16:00:00Z");
const FROM = NOW - 4 * 24 * 60 * 60_000;
const EVENTS_PER_BATCH = 100;
const BATCHES_PER_WRITE = 7;

const AWKWARD = "it's x = '' \\' $1; -- Straße 数据库连接 😀 \u001b[31mred\u001b[0m apply_coupon";
export const SEARCHES = ["coupon", "RED", "straße", "据库", "😀", "x = ''", "apply_coupon red", "oupo", "test the"];

export const STATEMENTS = [
  "SELECT model, count(*) AS n, sum(output_tokens) AS o FROM tma1_llm_calls WHERE model IS NOT NULL GROUP BY 1 ORDER BY 1",
  "SELECT call_id, ts, project FROM tma1_llm_calls ORDER BY ts DESC, call_id -- more than the limit\n;",
  "SELECT event_type, count(*), count(tool_success) FROM tma1_hook_events GROUP BY event_type ORDER BY event_type",
  "WITH m AS (SELECT * FROM tma1_messages) SELECT content FROM m WHERE content LIKE '%x = '''' %' ORDER BY ts LIMIT 9",
  "SELECT message_type, sum(input_tokens) FROM tma1_messages GROUP BY 1 ORDER BY 1",
  "SELECT kind, count(*) FROM tma1_anomaly_emits GROUP BY kind ORDER BY kind",
  "SELECT sum(request_count), max(time_window) > min(time_window) FROM tma1_token_usage_1m",
  "SELECT count(*) FROM tma1_cost_1m c, tma1_latency_1m l, tma1_status_1m s WHERE c.time_window = l.time_window " +
  "AND l.time_window = s.time_window",
  "SELECT count(*), max(input_price) FROM tma1_model_pricing",
  `SELECT timestamp, json_get_int(l.log_attributes, 'output_tokens'), log_attributes FROM opentelemetry_logs l
    WHERE body = 'claude_code.api_request' ORDER BY timestamp LIMIT 3`,
  `SELECT "span_attributes.gen_ai.request.model", sum("span_attributes.gen_ai.usage.input_tokens"),
    count("span_attributes.gen_ai.response.finish_reasons"), count("span_attributes.never.sent")
    FROM opentelemetry_traces WHERE "span_attributes.gen_ai.request.model" IS NOT NULL GROUP BY 1 ORDER BY 1`,
  "SHOW TABLES LIKE 'tma1_%'",
];

export const METRIC_STATEMENTS = [
  `SELECT type, max(greptime_value), max(greptime_timestamp) FROM claude_code_token_usage_tokens_total
    GROUP BY type ORDER BY type`,
  'SELECT count(*) > 0 FROM "claude_code_cost_usage_USD_total"',
  "SELECT token_type, max(greptime_value) FROM codex_turn_token_usage_sum GROUP BY token_type ORDER BY token_type",
];

let history: Promise<Batch[]> | undefined;

export async function fillStore(store: Store, repeating: boolean) {
  const batches = await (history ??= makeHistory());
  for (let at = 0; at < batches.length; at += BATCHES_PER_WRITE) {
    const group = batches.slice(at, at + BATCHES_PER_WRITE);
    await store.write(...group);
    if (repeating && at % 2 === 0) await store.write(...group);
  }
  const texts = { summary: AWKWARD, patterns: "[]", topTip: "", model: "m", samplePrompts: "[]", timeRange: "7d" };
  const insight = { ts: NOW, insightId: "i", sampleSize: 1, totalPrompts: 2, avgScore: 3, ...texts };
  await store.engine.write((writer) => writer.add(promptInsights, [insight]));
}

async function makeHistory(): Promise<Batch[]> {
  const month = demoMonth(NOW);
  const about = { ts: NOW - 1, agentSource: "codex", sessionId: AWKWARD } as const;
  const said = { ...about, kind: "message", position: 0, author: "person", messageType: "user" } as const;
  const events: Event[] = await prepareEvents([
    ...month.events.filter(({ ts }) => ts > FROM),
    { ...said, messageId: "m1", content: AWKWARD },
    { ...said, messageId: "m2", content: JSON.stringify({ a: "one\nred" }), author: "model", messageType: "tool_use" },
  ]);
  events.push(...replay(events, new Perception()));
  const batches: Batch[] = [];
  // Newest first, as history is imported, so that rows which are merged have to move in time.
  for (let end = events.length; end > 0; end -= EVENTS_PER_BATCH) {
    const part = events.slice(Math.max(0, end - EVENTS_PER_BATCH), end);
    const position = {
      ts: NOW - end,
      host: HOST,
      agentSource: "codex",
      path: AWKWARD,
      brokenLines: 1,
      unknownLines: 0,
    };
    const journal = [{ ts: part[0]!.ts, position: end, event: JSON.stringify(part[0]) }];
    batches.push({ events: part, journal, transcripts: [{ ...position, cursor: String(end) }] });
  }

  const recent = (time: bigint) => time > millisToNanos(FROM);
  const { spans, points } = month.telemetry;
  const sent = {
    logs: [],
    spans: spans.filter(({ end }) => recent(end)),
    points: points.filter(({ time }) => recent(time)),
  };
  batches.push(await batchOf(sent, HOST));
  for (const path of Recording.all().flatMap((recording) => recording.files("otlp"))) {
    const [, signal, format, gzip] = /(\w+)\.(pb|json)(\.gz)?$/.exec(path)!;
    const encoding = format === "pb" ? "protobuf" : "json";
    const read = await readExport({
      signal: signal as Signal,
      encoding,
      gzip: !!gzip,
      body: readFileSync(path),
      host: HOST,
    });
    if ("error" in read) throw new Error(read.error);
    batches.push(read.batch);
  }
  return batches;
}
