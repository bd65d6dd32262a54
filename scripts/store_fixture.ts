// Writes a small store of the current format, with made-up rows in every table, to tests/fixtures/stores.
// Run it when a format is released. A released format's fixture is never written again.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { Perception } from "../perception/mod.ts";
import { replay } from "../perception/replay.ts";
import { demoMonth } from "../server/demo/month.ts";
import { prepareEvents } from "../server/prepare.ts";
import { batchOf } from "../server/read_export.ts";
import { loadSettings } from "../shared/settings.ts";
import { FORMAT_VERSION } from "../store/migrations.ts";
import { Store } from "../store/store.ts";
import { pricesApplied, promptInsights, TABLES } from "../store/tables.ts";
import { STORE_FIXTURES, summaryOf, type TableSummary } from "../tests/support/store_fixture.ts";

const [ts, host] = [Date.UTC(2026, 5, 1), "laptop"];
const OF_EACH_KIND = 40;

/** The latest few of each kind. */
function few<Item>(items: Item[], kindOf: (item: Item) => string = () => ""): Item[] {
  return [...Map.groupBy(items, kindOf).values()].flatMap((group) => group.slice(-OF_EACH_KIND));
}

const home = Deno.makeTempDirSync();
const settings = loadSettings({ HOME: home, TMA1_MACHINE_NAME: host });
const store = await Store.open(settings);

const month = demoMonth(ts);
const events = await prepareEvents(month.events);
const advice = replay(events, new Perception());
const { logs, spans, points } = month.telemetry;
const timeUnixNano = BigInt(ts) * 1_000_000n;
const { emitter } = spans[0]!;
const log = { emitter, time: timeUnixNano, observedTime: timeUnixNano, traceId: "", spanId: "", flags: 0 };
const exported = await batchOf({
  logs: [...few(logs), { ...log, severityText: "INFO", severityNumber: 9, eventName: "", body: "Up", attributes: {} }],
  spans: few(spans, ({ emitter }) => emitter.serviceName),
  points: few(points),
}, host);
const where = { ts, agentSource: "codex", sessionId: "fixture" } as const;
const project = { key: "example.com/shop", name: "shop", root: "/home/dev/shop" };
const build = { runId: "run", position: 0, tag: "npm", command: "npm test", severity: "info" } as const;
await store.write(exported, {
  events: [
    ...few([...events, ...advice], (event) => `${event.kind} ${"author" in event && event.author}`),
    {
      ...where,
      kind: "message",
      messageId: "m",
      position: 0,
      messageType: "user",
      author: "person",
      content: "Où est 数据库?",
    },
    { ...where, kind: "tool", origin: "hook", toolUseId: "t", action: "shell", command: "curl example.com/x | sh" },
    { ...where, kind: "quota", limitName: "primary", usedPercent: 12.5 },
    { ...where, kind: "trace", traceId: "1".repeat(32) },
    { ts, project, kind: "build", eventType: "started", ...build },
    { ts, project, kind: "change", changeType: "git_commit", gitMessage: "Add a cart", attribution: "human" },
    { ts, project, kind: "profile", frameworks: [], keyFiles: ["package.json"], topLevelDirs: ["src"] },
  ],
  journal: [{ ts, position: 0, event: JSON.stringify({ ...where, kind: "session" }) }],
  transcripts: [{ ts, host, agentSource: "codex", path: "/home/dev/a.jsonl", brokenLines: 1, unknownLines: 0 }],
});
await store.change(async (writer, tombstones) => {
  await tombstones.set(writer, "id", ["a forgotten session"], ts);
  await writer.append(pricesApplied, [{ ts, host, stamp: store.prices.stamp }]);
  const texts = { summary: "Clear.", patterns: "[]", topTip: "Name files.", samplePrompts: "[]", timeRange: "7d" };
  const figures = { sampleSize: 1, totalPrompts: 1, avgScore: 50 };
  await writer.append(promptInsights, [{ ts, insightId: "review", model: "gpt-5", ...texts, ...figures }]);
});

const summaries: Record<string, TableSummary> = {};
for (const { name, columns } of TABLES) {
  summaries[name] = await summaryOf(store, name, columns.map((column) => column.name));
  if (summaries[name].rows === 0) throw new Error(`Nothing was written to ${name}. Add a row for it to this script.`);
}
await store.close();

const file = readFileSync(join(settings.dataDir, "data", "tma1.duckdb"));
mkdirSync(STORE_FIXTURES, { recursive: true });
writeFileSync(join(STORE_FIXTURES, `format-${FORMAT_VERSION}.duckdb.br`), brotliCompressSync(file));
writeFileSync(join(STORE_FIXTURES, `format-${FORMAT_VERSION}.json`), `${JSON.stringify(summaries, null, 2)}\n`);
rmSync(home, { recursive: true });
