import { DuckDBInstance } from "@duckdb/node-api";
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clientOf } from "../../proto/client.ts";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { exportOf, keyValues, nanos } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { OF_ONE_MACHINE, storedRows } from "../support/stored_rows.ts";
import { tally } from "../support/tally.ts";

async function inDuckDb(statement: string) {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(statement)).getRowsJS();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

Deno.test("export and import", async (t) => {
  await using source = await Tma1.start();
  const recordings = [
    "claude-code/resume-and-compact",
    "codex/resume-fork-subagent",
    "copilot-cli/interactive-compact-fork",
    "openclaw/jsonl-otlp-2026.4",
    "genai/vercel-ai",
  ].map((name) => new Recording(name));
  for (const recording of recordings) await recording.deliver(source, "transcripts", "otlp", "hooks");
  const rows = await storedRows(source, OF_ONE_MACHINE);
  const counts = await tally(source);
  const folder = join(source.home, "it's [an] export*");

  await t.step("a running server's export is private Parquet that another tool reads", async () => {
    const said = await source.succeed("export", folder);
    assert.match(said, new RegExp(`${counts.calls + counts.failedCalls} model calls`));
    for (const name of ["", ...readdirSync(folder)]) assert.equal(statSync(join(folder, name)).mode & 0o077, 0);
    assert.deepEqual(readdirSync(join(source.dataDir, "data", "staging")), []);
    cpSync(join(folder, "tma1_llm_calls.parquet"), join(source.home, "calls.parquet"));
    assert.deepEqual(await inDuckDb(`SELECT sum(output_tokens)::INT FROM '${source.home}/calls.parquet'`), [[
      counts.output,
    ]]);
  });

  await t.step("it never writes over a folder's files", async () => {
    const { code, stderr } = await source.run(["export", folder]);
    assert.equal(code, 1);
    assert.match(stderr, /is not empty/);
  });

  await t.step("an import with no server gives the same rows, and a second one adds none", async () => {
    await using target = new Tma1();
    await target.succeed("import", folder);
    await target.start();
    assert.deepEqual(await storedRows(target, OF_ONE_MACHINE), rows);
    assert.match(await target.succeed("import", folder), /Added 0 sessions, 0 model calls and 0 messages/);
    assert.deepEqual(await storedRows(target, OF_ONE_MACHINE), rows);
    for (const recording of recordings) await recording.deliver(target, "transcripts", "otlp");
    assert.deepEqual(await tally(target), counts);
  });

  await t.step(
    "a call that two stores know from different sources counts once, and search finds what came",
    async () => {
      await using offline = new Tma1();
      await using target = await Tma1.start();
      for (const recording of recordings) {
        await recording.deliver(offline, "transcripts");
        await recording.deliver(target, "otlp");
      }
      await offline.succeed("export", "out");
      await target.succeed("import", join(offline.home, "out"));
      assert.deepEqual(await tally(target), counts);
      const [expected, found] = await Promise.all([source, target].map(async ({ url }) => {
        const { sessions } = await clientOf(SearchService, url).search({ query: "the" });
        return sessions.map(({ head }) => head!.sessionId).sort();
      }));
      assert.ok(expected!.length > 3);
      assert.deepEqual(found, expected);
    },
  );

  await t.step("a faulty export is named, and none of it is imported", async () => {
    await using target = await Tma1.start();
    const logs = (copy: string) => join(copy, "tma1_otlp_logs.parquet");
    const rewrite = (select: string) => (copy: string) =>
      inDuckDb(`CREATE TABLE t AS FROM '${logs(copy)}'; COPY (${select}) TO '${logs(copy)}'`);
    const manifest = (edit: (text: string) => string) => (copy: string) =>
      writeFileSync(join(copy, "tma1-export.json"), edit(readFileSync(join(copy, "tma1-export.json"), "utf8")));
    const faults: [(copy: string) => unknown, RegExp][] = [
      [(copy) => Deno.remove(copy, { recursive: true }), /is not a folder made by/],
      [manifest((text) => text.slice(0, 20)), /damaged/],
      [manifest((text) => text.replace(/"version": \d+/, '"version": 999')), /Upgrade tma1/],
      [(copy) => truncateSync(logs(copy), 1000), /tma1_otlp_logs\.parquet/],
      [rewrite("FROM t LIMIT 3"), /It has 3 rows/],
      [rewrite("SELECT * EXCLUDE (body) FROM t"), /tma1_otlp_logs\.parquet.*body/],
      [rewrite("SELECT * REPLACE (NULL::TIMESTAMP_NS AS ts) FROM t"), /is NULL/],
    ];
    for (const [index, [spoil, cause]] of faults.entries()) {
      const copy = join(target.home, `copy${index}`);
      cpSync(folder, copy, { recursive: true });
      await spoil(copy);
      const { code, stderr } = await target.run(["import", copy]);
      assert.equal(code, 1);
      assert.match(stderr, cause);
    }
    assert.deepEqual(await target.query("SELECT * FROM tma1_sessions"), []);
  });

  await t.step("an export is of one moment while calls keep coming", async () => {
    await using busy = await Tma1.start();
    let sending = true;
    const sender = (async () => {
      for (let n = 1; sending; n++) {
        const attributes = keyValues({ "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 1 });
        const ids = { traceId: String(n).padStart(32, "0"), spanId: String(n).padStart(16, "0") };
        const span = { ...ids, name: "chat", startTimeUnixNano: nanos(n), endTimeUnixNano: nanos(n), attributes };
        await busy.otlp("traces", exportOf("Spans", "shop", [span]));
      }
    })();
    await eventually(async () => (await busy.run(["query", "FROM tma1_sessions"])).stdout.includes("genai"));
    await busy.succeed("export", "out").finally(() => sending = false);
    await sender;
    const { rows } = JSON.parse(readFileSync(join(busy.home, "out", "tma1-export.json"), "utf8"));
    assert.ok(rows.tma1_llm_calls > 0);
    assert.equal(
      new Set([rows.tma1_llm_calls, rows.tma1_sessions, rows.tma1_otlp_spans, rows.tma1_call_reports]).size,
      1,
    );
  });
});
