import assert from "node:assert/strict";
import { Tma1 } from "../support/server.ts";

Deno.test("/api/query and tma1 query", async (t) => {
  await using tma1 = await Tma1.start();
  async function post(body: string) {
    const response = await fetch(`${tma1.url}/api/query`, { method: "POST", body });
    const text = await response.text();
    return { status: response.status, text, json: JSON.parse(text) };
  }
  const ask = (sql: string) => post(JSON.stringify({ sql }));

  await t.step("rows come in GreptimeDB's shape, with large integers exact", async () => {
    const { json } = await ask("SELECT count(*) AS n, 'a' AS s");
    const schema = { column_schemas: [{ name: "n", data_type: "Int64" }, { name: "s", data_type: "String" }] };
    assert.deepEqual(json.output, [{ records: { schema, rows: [[1, "a"]], total_rows: 1 } }]);
    assert.equal(typeof json.execution_time_ms, "number");
    assert.match((await ask("SELECT 9007199254740993")).text, /\[\[9007199254740993\]\]/);
  });

  await t.step("each fault has its code", async () => {
    const faults = [
      ["SELEC 1", 400, 2000],
      ["SELECT nothing FROM tma1_llm_calls", 400, 3000],
      ["SELECT * FROM nowhere", 400, 4001],
      ["DELETE FROM tma1_sessions", 400, 1004],
      ["SELECT CAST(concat('x', n) AS INTEGER) FROM range(3) t(n)", 500, 3001],
    ] as const;
    for (const [sql, status, code] of faults) {
      const reply = await ask(sql);
      assert.deepEqual([reply.status, reply.json.code], [status, code], sql);
    }
    assert.deepEqual((await post("{")).json, { error: "invalid JSON" });
    for (const body of ["{}", "null", '{"sql": " "}', '{"sql": 1}']) {
      assert.deepEqual((await post(body)).json, { error: "sql is required" });
    }
  });

  await t.step("a result that is cut short says so", async () => {
    const { records } = (await ask("SELECT * FROM range(1000000000)")).json.output[0];
    assert.deepEqual([records.total_rows, records.truncated], [100_000, true]);
  });

  const ROW = `SELECT 12 AS n, '=a,"b"' || chr(27) AS s, NULL AS nothing, CAST('2026-03-08' AS TIMESTAMP) AS t`;

  await t.step("the command prints a table, JSON or CSV, in which text stays text", async () => {
    const formats = [[], ["--json"], ["--csv"]];
    const [table, json, csv] = await Promise.all(formats.map((flags) => tma1.run(["query", ROW, ...flags])));
    assert.match(table!.stdout, /^ n {2}s .*\n─.*\n12 {2}=a,"b"\\u001b +NULL +2026-03-08T00:00:00.000Z\n$/);
    assert.deepEqual(JSON.parse(json!.stdout), [{
      n: 12,
      s: '=a,"b"\x1b',
      nothing: null,
      t: "2026-03-08T00:00:00.000Z",
    }]);
    assert.equal(csv!.stdout, `n,s,nothing,t\n12,"'=a,""b""\x1b",,2026-03-08T00:00:00.000Z\n`);
  });

  await t.step("it reads a saved file from standard input, and an argument may open with a comment", async () => {
    const child = tma1.spawn(["query", "--csv"], { stdin: "piped" });
    await new Blob(["\ufeff-- größe\r\n\r\nSELECT 1 AS n;\r\n-- end\r\n"]).stream().pipeTo(child.stdin);
    assert.equal(new TextDecoder().decode((await child.output()).stdout), "n\n1\n");
    assert.equal((await tma1.run(["query", "--csv", "-- one\nSELECT 1 AS n"])).stdout, "n\n1\n");
  });

  await t.step("it names the cause of a failure, and how to start a server", async () => {
    const missing = await tma1.run(["query", "SELECT * FROM nowhere"]);
    assert.deepEqual([missing.code, missing.stdout], [1, ""]);
    assert.match(missing.stderr, /Table not found: nowhere/);
    await tma1.stop();
    assert.match((await tma1.run(["query", "SELECT 1"])).stderr, /tma1 serve/);
  });
});
