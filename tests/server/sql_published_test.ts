import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { clientOf } from "../../proto/client.ts";
import { SqlService } from "../../proto/gen/tma1/v1/sql_pb.ts";
import { nanos } from "../support/otlp_exports.ts";
import { exportOf, keyValues } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";

const TOKENS = "input_tokens:Int64 output_tokens:Int64";
const METRIC = "greptime_timestamp:TimestampMillisecond greptime_value:Float64";
const MINUTE = "time_window:TimestampMillisecond model";
/** A column with no type is a string. */
const PUBLISHED: Record<string, string> = {
  tma1_hook_events: `ts agent_source event_type session_id tool_name tool_input tool_result tool_use_id agent_id
    agent_type notification_type message cwd transcript_path conversation_id permission_mode metadata tool_file_path
    tool_command_prefix tool_success:Boolean tool_error_summary`,
  tma1_messages: `ts role message_type session_id content model tool_name tool_use_id ${TOKENS} cache_read_tokens:Int64
    cache_creation_tokens:Int64 reasoning_tokens:Int64 duration_ms:Int64 conversation_id`,
  tma1_build_events: `ts project event_type command severity stream message file_path line_no:Int64 exit_code:Int64
    duration_ms:Int64 host tag`,
  tma1_external_changes: "ts project change_type attribution file_path git_sha git_message host",
  tma1_project_state: "ts project root language build_system test_framework frameworks key_files module_summary",
  tma1_anomaly_emits: `ts kind severity session_id channel evidence suggestion related_files
    first_emitted_at:TimestampMillisecond`,
  tma1_prompt_insights: `ts insight_id summary patterns top_tip model sample_size:Int64 total_prompts:Int64
    avg_score:Int64 sample_prompts time_range`,
  tma1_model_pricing: "ts model_pattern priority:Int32 input_price:Float64 output_price:Float64",
  tma1_token_usage_1m: `${MINUTE} request_count:Int64 ${TOKENS}`,
  tma1_cost_1m: `${MINUTE} cost_usd:Float64`,
  tma1_latency_1m: `${MINUTE} request_count:Int64`,
  tma1_status_1m: `${MINUTE} request_count:Int64 error_count:Int64`,
  tma1_schema_version: "ts version:Int64 description",
  opentelemetry_logs: "timestamp:TimestampNanosecond body log_attributes:Json scope_name trace_id",
  opentelemetry_traces: "timestamp:TimestampNanosecond trace_id span_name span_status_code duration_nano:Int64",
  claude_code_cost_usage_USD_total: METRIC,
  claude_code_active_time_seconds_total: `${METRIC} type`,
  claude_code_lines_of_code_count_total: `${METRIC} type`,
  codex_turn_token_usage_sum: `${METRIC} model token_type`,
  codex_tool_call_total: `${METRIC} tool success`,
  codex_websocket_request_total: `${METRIC} model`,
  codex_turn_ttft_duration_ms_milliseconds_sum: `${METRIC} model service_version`,
  codex_turn_ttft_duration_ms_milliseconds_count: `${METRIC} model service_version`,
  openclaw_tokens_total: `${METRIC} openclaw_model openclaw_token`,
};

const DOC = `'{"a": {"n": 7, "s": "x", "f": 1.5}, "k.d": "dotted", "num": "12", "yes": true}'`;
const NOON = "CAST('2026-03-08 12:34:56' AS TIMESTAMP)";
const EXPRESSIONS: [string, unknown][] = [
  ["7 / 2", 3],
  ["7 / 2.0", 3.5],
  ["3 / 1e6", 0.000003],
  ["ROUND(2.5) + round(1.234, 2)", 4.23],
  ["COALESCE(NULLIF(0, 0), 4)", 4],
  ["concat('a', 1) || 'b'", "a1b"],
  ["CAST('1.5' AS DOUBLE)", 1.5],
  ["CAST(1.7 AS BIGINT)", 1],
  ["cast('42' as bigint)", 42],
  [`CAST(${NOON} AS BIGINT)`, Date.UTC(2026, 2, 8, 12, 34, 56)],
  [`DATE_TRUNC('day', ${NOON})`, Date.UTC(2026, 2, 8)],
  [`${NOON} + INTERVAL '30 minutes' - INTERVAL '1 hour' - INTERVAL '2 days'`, Date.UTC(2026, 2, 6, 12, 4, 56)],
  [`date_bin(INTERVAL '5 minutes', ${NOON})`, Date.UTC(2026, 2, 8, 12, 30)],
  ["NOW() - INTERVAL '24 hours' = now() - INTERVAL '1 day'", true],
  [`json_get_string(parse_json(${DOC}), 'a.s')`, "x"],
  [`JSON_GET_INT(parse_json(${DOC}), 'a.n')`, 7],
  [`json_get_int(${DOC}, 'num') + json_get_int(${DOC}, 'yes')`, 13],
  [`json_get_int(${DOC}, 'a.f')`, null],
  [`json_get_float(${DOC}, 'a.f')`, 1.5],
  [`json_get_string(${DOC}, '["k.d"]')`, "dotted"],
  [`json_get_string(${DOC}, 'a')`, null],
  [`json_get_string(${DOC}, 'missing')`, null],
  ["json_get_string(parse_json('plain words'), 'content')", null],
  ["matches_term('an error_code, here', 'error')", true],
  ["matches_term('errors', 'error') OR matches_term('Error', 'error')", false],
  ["matches_term('发生错误了', '错误')", true],
  ["CASE WHEN 'ab' LIKE 'a%' AND 2 IN (1, 2) AND 2 BETWEEN 1 AND 3 AND 1 != 2 AND NULL IS NULL THEN 'y' END", "y"],
];

const SPAN_ATTRIBUTES = {
  "gen_ai.system": "acme",
  "gen_ai.request.model": "acme-1",
  "gen_ai.usage.input_tokens": 11,
  "gen_ai.usage.output_tokens": 3,
  "openclaw.model": "acme-1",
  "openclaw.channel": "chat",
  "openclaw.outcome": "completed",
  "openclaw.sessionKey": "agent:main",
  "openclaw.tokens.input": 5,
  "openclaw.tokens.output": 6,
  "openclaw.tokens.cache_read": 7,
};
const SPAN_COLUMNS = Object.keys(SPAN_ATTRIBUTES).map((key) => `"span_attributes.${key}" AS "${key}"`).join(", ");

const EXAMPLES = [
  ...readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8").matchAll(/```sql\r?\n([^]*?)```/g),
]
  .map(([, statement]) => statement!);

Deno.test("the published SQL", async (t) => {
  await using tma1 = await Tma1.start();
  const schema = clientOf(SqlService, tma1.url);
  const values = async (sql: string) => (await tma1.query(sql)).map(Object.values);

  async function checkColumns() {
    for (const [table, expected] of Object.entries(PUBLISHED)) {
      const { columns } = await schema.listColumns({ table });
      for (const [name, type] of expected.split(/\s+/).map((column) => column.split(":"))) {
        const published = type ?? (name === "ts" ? "TimestampMillisecond" : "String");
        assert.equal(columns.find((column) => column.name === name)?.type, published, `${table}.${name}`);
      }
    }
  }

  await t.step("every table, column and example works before any data has come", async () => {
    await checkColumns();
    assert.deepEqual(await tma1.query(`SELECT ${SPAN_COLUMNS} FROM opentelemetry_traces`), []);
    for (const example of EXAMPLES) await tma1.query(example);
  });

  await t.step("functions and operators", async () => {
    for (const [expression, value] of EXPRESSIONS) {
      assert.deepEqual(await values(`SELECT ${expression}`), [[value]], expression);
    }
    const spread = "SELECT APPROX_PERCENTILE_CONT(n, 0.5), approx_percentile_cont(0.95) WITHIN GROUP (ORDER BY n),";
    assert.deepEqual(await values(`${spread} SUM(n), min(n), max(n), AVG(n), count(*) FROM range(101) t(n)`), [
      [50, 95, 5050, 0, 100, 50, 101],
    ]);
  });

  await t.step("the set-up guide's queries", async () => {
    const now = Date.now();
    const request = (cost: number) => ({
      timeUnixNano: nanos(now + 60_000),
      body: { stringValue: "claude_code.api_request" },
      attributes: keyValues({ model: "m", cost_usd: cost }),
    });
    await tma1.otlp(
      "logs",
      exportOf("Logs", "shop", [request(0.25), request(0.50001), { ...request(9), timeUnixNano: nanos(now - 2e8) }]),
    );
    const attributes = keyValues({ model: "gpt", input_token_count: "120", output_token_count: 8 });
    const logRecords = [{ timeUnixNano: nanos(now), attributes }, { timeUnixNano: nanos(now) }];
    await tma1.otlp("logs", exportOf("Logs", "codex_otel", logRecords));
    const point = (token: string, asDouble: number) => ({
      timeUnixNano: nanos(now),
      asDouble,
      attributes: keyValues({ "openclaw.model": "m", "openclaw.token": token }),
    });
    const sum = { isMonotonic: true, aggregationTemporality: 1, dataPoints: [point("input", 30), point("output", 4)] };
    await tma1.otlp("metrics", exportOf("Metrics", "shop", [{ name: "openclaw.tokens", unit: "1", sum }]));

    assert.deepEqual(
      await values(`-- Claude Code: today's cost by model
        SELECT json_get_string(log_attributes, 'model') AS model,
          ROUND(SUM(json_get_float(log_attributes, 'cost_usd')), 4) AS cost_usd
        FROM opentelemetry_logs WHERE body = 'claude_code.api_request'
          AND timestamp >= DATE_TRUNC('day', NOW())
        GROUP BY model ORDER BY cost_usd DESC;`),
      [["m", 0.75]],
    );
    assert.deepEqual(
      await values(`SELECT timestamp, json_get_string(log_attributes, 'model') AS model,
          json_get_int(log_attributes, 'input_token_count') AS input_tok,
          json_get_int(log_attributes, 'output_token_count') AS output_tok
        FROM opentelemetry_logs WHERE scope_name LIKE 'codex_%'
          AND json_get_int(log_attributes, 'input_token_count') IS NOT NULL
        ORDER BY timestamp DESC LIMIT 10;`),
      [[Number(nanos(now)), "gpt", 120, 8]],
    );
    assert.deepEqual(
      await values(`SELECT openclaw_model AS model, openclaw_token AS token_type, SUM(greptime_value) AS tokens
        FROM openclaw_tokens_total WHERE greptime_timestamp > NOW() - INTERVAL '1 day'
        GROUP BY openclaw_model, openclaw_token ORDER BY tokens DESC;`),
      [["m", "input", 30], ["m", "output", 4]],
    );
    assert.ok((await values("-- Any agent: list all tables\nSHOW TABLES;")).flat().includes("openclaw_tokens_total"));
  });

  await t.step("a span's attributes are typed columns", async () => {
    const span = {
      traceId: "a".repeat(32),
      spanId: "b".repeat(16),
      name: "step",
      startTimeUnixNano: nanos(1e12),
      endTimeUnixNano: nanos(1e12),
    };
    await tma1.otlp("traces", exportOf("Spans", "shop", [{ ...span, attributes: keyValues(SPAN_ATTRIBUTES) }]));
    assert.deepEqual(await tma1.query(`SELECT ${SPAN_COLUMNS} FROM opentelemetry_traces`), [SPAN_ATTRIBUTES]);
    const [whole] = await tma1.query("SELECT * FROM opentelemetry_traces");
    assert.equal(whole["span_attributes.openclaw.sessionKey"], "agent:main");
  });

  await t.step("a histogram makes three tables, with counts that add up over the buckets", async () => {
    const dataPoints = [{
      timeUnixNano: nanos(1e12),
      count: 6,
      sum: 90,
      explicitBounds: [10, 20],
      bucketCounts: [1, 2, 3],
    }];
    await tma1.otlp(
      "metrics",
      exportOf("Metrics", "shop", [{ name: "shop.wait", unit: "ms", histogram: { dataPoints } }]),
    );
    const read = (part: string, tags = "") =>
      values(`SELECT greptime_value${tags} FROM shop_wait_milliseconds_${part} ORDER BY 1`);
    assert.deepEqual([await read("sum"), await read("count")], [[[90]], [[6]]]);
    assert.deepEqual(await read("bucket", ", le"), [[1, "10"], [3, "20"], [6, "inf"]]);
  });

  await t.step("with every agent's data, the tables keep their columns and each example finds rows", async () => {
    const names = ["claude-code/edit-and-failing-tests", "codex/edit-and-failing-tests", "genai/otel-openai-chat"];
    for (const name of names) await new Recording(name).deliver(tma1, "transcripts", "otlp", "hooks");
    await tma1.settled();
    await checkColumns();
    assert.ok(EXAMPLES.length >= 8);
    // The recordings' times are fixed.
    for (const example of EXAMPLES) {
      assert.notDeepEqual(
        await tma1.query(example.replace(/INTERVAL '\d+ days?'/, "INTERVAL '36500 days'")),
        [],
        example,
      );
    }
    const [[metered, logged]] = await values(`
      SELECT round(m.usd, 6), round(l.usd, 6)
      FROM (SELECT sum(greptime_value) AS usd FROM "claude_code_cost_usage_USD_total") m,
        (SELECT sum(json_get_float(log_attributes, 'cost_usd')) AS usd FROM opentelemetry_logs
          WHERE body = 'claude_code.api_request' AND scope_name <> 'shop') l`);
    assert.ok(metered > 0);
    assert.equal(metered, logged);
  });

  await t.step("the rollups and the usage rows add up to the calls", async () => {
    const [totals] = await values(`
      SELECT * FROM (SELECT sum(output_tokens) FROM tma1_llm_calls), (SELECT sum(output_tokens) FROM tma1_token_usage_1m),
        (SELECT sum(output_tokens) FROM tma1_messages WHERE message_type = 'usage')`);
    assert.ok(totals[0] > 0);
    assert.equal(new Set(totals).size, 1);
  });

  await t.step("joins on LIKE, a CTE and a correlated EXISTS", async () => {
    const priced = await values(`
      WITH used AS (SELECT DISTINCT model FROM tma1_messages WHERE model LIKE 'claude%')
      SELECT p.input_price FROM used u JOIN tma1_model_pricing p ON u.model LIKE CONCAT('%', p.model_pattern, '%')
      ORDER BY p.priority LIMIT 1`);
    assert.ok(priced[0][0] > 0);
    const failed = await values(`
      SELECT count(*) FROM tma1_hook_events pre WHERE event_type = 'PreToolUse' AND EXISTS (
        SELECT 1 FROM tma1_hook_events post WHERE post.session_id = pre.session_id
          AND post.tool_use_id = pre.tool_use_id AND NOT post.tool_success AND post.ts < pre.ts + INTERVAL '36500 days')`);
    assert.deepEqual(
      failed,
      await values("SELECT count(*) FROM tma1_tool_calls WHERE outcome <> 'ok' AND origin <> 'log'"),
    );
  });

  await t.step("the schema lists every table that can be read, and the manual names each of ours", async () => {
    const manual = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");
    const { tables } = await schema.listTables({});
    assert.ok(tables.includes("claude_code_cost_usage_USD_total"));
    for (const table of tables.filter((name) => /^(tma1|opentelemetry)_/.test(name))) {
      assert.ok(manual.includes(`\`${table}\``), table);
      assert.notDeepEqual(await tma1.query(`DESCRIBE ${table}`), []);
    }
  });
});
