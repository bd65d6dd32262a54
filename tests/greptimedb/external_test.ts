/** tma1 itself over the wire client, with PostgreSQL behind ports that the test can cut. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeOtlp } from "../../adapters/otlp/decode.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { Ports } from "./support/ports.ts";
import { PASSWORD, PostgreSql } from "./support/postgresql.ts";

const basic = (login: string) => `Basic ${btoa(login)}`;
const logs = (body: string) => ({
  resourceLogs: [{
    scopeLogs: [{ logRecords: [{ timeUnixNano: "1700000000000000000", body: { stringValue: body } }] }],
  }],
});
const metrics = (...metrics: object[]) => ({ resourceMetrics: [{ scopeMetrics: [{ metrics }] }] });
const timeUnixNano = "1700000000123000000";

Deno.test("an external database", async (t) => {
  await using postgresql = await PostgreSql.start();
  await postgresql.createDatabase("shared");
  await using ports = await new Ports(postgresql.port).open();
  const rows = (text: string) => postgresql.query("shared", text);
  const count = async (table: string) => Number((await rows(`SELECT count(*) FROM ${table}`))[0]!.count);
  await using tma1 = await Tma1.start({ ...ports.env("shared"), TMA1_SPOOL_MB: "1", TMA1_DATABASE_READER: "eye:only" });
  const recording = new Recording("claude-code/edit-and-failing-tests");
  const spool = join(tma1.dataDir, "data/spool");

  await t.step("while it is down, hooks are answered and exports acknowledged, across a kill", async () => {
    await tma1.settled();
    await ports.close();
    await recording.deliver(tma1, "otlp", "transcripts");
    const session = { session_id: "live", cwd: tma1.home };
    await tma1.hook({ ...session, hook_event_name: "SessionStart", source: "startup" });
    const edit = {
      tool_name: "Edit",
      tool_use_id: "made-while-down",
      tool_input: { file_path: join(tma1.home, "cart.ts") },
    };
    await tma1.hook({ ...session, hook_event_name: "PostToolUse", ...edit, tool_response: {} });
    assert.match(await tma1.hook({ ...session, hook_event_name: "SessionStart", source: "compact" }), /cart\.ts/);

    // A hook is answered before it is on disk, and hooks may share a file.
    await eventually(() =>
      readdirSync(spool).some((name) =>
        name.endsWith(".batch") && readFileSync(join(spool, name)).includes(edit.tool_use_id)
      )
    );
    await tma1.restart("SIGKILL");
    const response = await fetch(`${tma1.url}/status`);
    const { status, greptimedb, spooled, error } = await response.json();
    assert.deepEqual([response.status, status, greptimedb, spooled > 3], [503, "degraded", "unreachable", true]);
    assert.match(error, /Cannot use GreptimeDB at 127\.0\.0\.1:\d+: .*ECONNREFUSED/);
    const query = await fetch(`${tma1.url}/api/query`, { method: "POST", body: '{"sql": "SELECT 1"}' });
    assert.equal(query.status, 502, await query.text());
  });

  let acknowledged = 0;
  await t.step("past the spool's bound, an exporter is told to come back", async () => {
    let answer;
    while (
      (answer = await tma1.otlp("logs", logs(`filler ${acknowledged} ${"word ".repeat(20_000)}`))).status === 200
    ) {
      assert.ok(++acknowledged < 11);
    }
    assert.deepEqual([answer.status, answer.headers.get("retry-after"), acknowledged > 0], [503, "1", true]);
  });

  await t.step("once it is back, everything is stored once, however often the connection breaks", async () => {
    let [inserts, cutAfter] = [0, 1];
    ports.cutAt = (sent) =>
      sent.includes("INSERT") && ++inserts > cutAfter && Boolean([inserts, cutAfter] = [0, 2 * cutAfter]);
    await ports.open();
    await tma1.settled();
    ports.cutAt = undefined;
    assert.ok(cutAfter > 4);
    await recording.deliver(tma1, "otlp");

    const { calls, output } = recording.expected.totals;
    const totals = "SELECT count(*)::int AS calls, sum(output_tokens)::int AS output FROM tma1_counted_calls";
    assert.deepEqual(await rows(totals), [{ calls, output }]);
    assert.equal(await count("tma1_otlp_logs WHERE body LIKE 'filler%'"), acknowledged);
    assert.equal(await count("tma1_tool_calls"), recording.expected.tool_calls.total + 1);
    assert.equal(await count("tma1_sessions"), 2);
    assert.deepEqual(readdirSync(spool), []);
    assert.equal((await tma1.status()).status, "ok");
  });

  await t.step(
    "metrics also go to the native ingest, redacted, and one that is refused holds up no other",
    async () => {
      const secret = `ghp_${"a1B2".repeat(9)}`;
      const attributes = [{ key: "note", value: { stringValue: secret } }, { key: "ok", value: { boolValue: true } }];
      const bucketed = { timeUnixNano, count: 3, sum: 4.5, explicitBounds: [1], bucketCounts: [1, 2] };
      const accepted: ReturnType<typeof decodeOtlp>["telemetry"]["points"] = [];
      ports.answer = ({ path, headers, body }) => {
        assert.deepEqual([path, headers.get("x-greptime-db-name")], ["/v1/otlp/v1/metrics", "shared"]);
        assert.equal(headers.get("authorization"), basic(`tma1:${PASSWORD}`));
        const { points } = decodeOtlp("metrics", body, "protobuf").telemetry;
        if (points.some(({ name }) => name === "refused")) return Response.json({ error: "no" }, { status: 400 });
        accepted.push(...points);
        return new Response();
      };
      const before = await count("tma1_otlp_points");
      await tma1.otlp(
        "metrics",
        metrics(
          { name: "refused", gauge: { dataPoints: [{ timeUnixNano, asInt: 1 }] } },
          {
            name: "cost",
            unit: "USD",
            sum: {
              aggregationTemporality: 1,
              isMonotonic: true,
              dataPoints: [{ timeUnixNano, attributes, asDouble: 0.5 }],
            },
          },
          { name: "wait", histogram: { aggregationTemporality: 2, dataPoints: [bucketed] } },
        ),
      );
      const [cost, wait] = ["cost", "wait"].map((name) => accepted.find((point) => point.name === name));
      assert.deepEqual([cost?.unit, cost?.temporality, cost?.monotonic, cost?.value], ["USD", "delta", true, 0.5]);
      assert.deepEqual([cost?.time, cost?.attributes.ok], [BigInt(timeUnixNano), "true"]);
      assert.deepEqual([cost?.attributes.tma1_host, cost?.attributes.tma1_session], [Deno.hostname(), "none"]);
      assert.ok(!String(cost?.attributes.note).includes(secret));
      assert.deepEqual([wait?.count, wait?.value, wait?.detail], [3, 4.5, { bounds: [1], bucketCounts: [1, 2] }]);
      assert.equal(await count("tma1_otlp_points"), before + 3);
    },
  );

  await t.step("forgetting a session also takes its points out of the native tables", async () => {
    const [point] = await rows(`SELECT host, conversation_id AS session, ts::text FROM tma1_otlp_points
      WHERE metric_name = 'claude_code.cost.usage' LIMIT 1`);
    const { host, session, ts } = point!;
    const table = '"claude_code_cost_usage_USD_total"';
    await rows(`CREATE TABLE ${table} (tma1_host text, tma1_session text, greptime_timestamp timestamp);
      INSERT INTO ${table} VALUES ('${host}', '${session}', '${ts}'), ('${host}', 'another', '${ts}')`);
    const { code, stderr } = await tma1.run(["forget", "--session", session, "--yes"]);
    assert.equal(code, 0, stderr);
    assert.deepEqual(await rows(`SELECT tma1_session FROM ${table}`), [{ tma1_session: "another" }]);
  });

  await t.step("PromQL is relayed as the read-only user", async () => {
    ports.answer = () => Response.json({ status: "success" });
    for (const route of ["query_range", "api/v1/query_range"]) {
      const response = await fetch(`${tma1.url}/api/prom/${route}?query=up&db=other`);
      assert.deepEqual(await response.json(), { status: "success" });
      const { path, headers } = ports.received.at(-1)!;
      assert.deepEqual([path, headers.get("authorization")], [
        "/v1/prometheus/api/v1/query_range?query=up",
        basic("eye:only"),
      ]);
    }
    const other = await fetch(`${tma1.url}/api/prom/..%2F..%2Fsql`);
    assert.equal(other.status, 404, await other.text());
  });

  await t.step("a first start that cannot use it says why, and opens no other store", async () => {
    await postgresql.createDatabase("of_go", []);
    await postgresql.query("of_go", "CREATE TABLE tma1_hook_events (ts timestamp)");
    const nowhere = new Ports(0);
    const faults: [Record<string, string>, RegExp][] = [
      [ports.env("shared", "hunter2"), /refused the password of the user "tma1"/],
      [nowhere.env("shared", "hunter2"), /Cannot use GreptimeDB at 127\.0\.0\.1:\d+: .*ECONNREFUSED/],
      [{ ...ports.env("shared"), TMA1_DATABASE_HTTP_URL: nowhere.env("").TMA1_DATABASE_HTTP_URL }, /HTTP port at/],
      [ports.env("of_go"), /holds the tables of tma1's Go implementation/],
    ];
    for (const [env, cause] of faults) {
      await using other = new Tma1(env);
      const { code, stdout, stderr } = await other.run(["serve"]);
      assert.match(stderr, cause);
      assert.doesNotMatch(stdout + stderr, /hunter2|secret/);
      assert.deepEqual([code, existsSync(join(other.dataDir, "data/tma1.duckdb"))], [1, false]);
    }
  });
});
