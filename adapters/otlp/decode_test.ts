import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { fromJson, toBinary } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import { LogsDataSchema } from "../../proto/gen/opentelemetry/proto/logs/v1/logs_pb.ts";
import { MetricsDataSchema } from "../../proto/gen/opentelemetry/proto/metrics/v1/metrics_pb.ts";
import { TracesDataSchema } from "../../proto/gen/opentelemetry/proto/trace/v1/trace_pb.ts";
import { isUserError } from "../../shared/errors.ts";
import type { Signal } from "../../shared/telemetry.ts";
import { decodeOtlp } from "./decode.ts";
import { parseAsProtoJson } from "./proto_json.ts";

const SCHEMAS = { logs: LogsDataSchema, traces: TracesDataSchema, metrics: MetricsDataSchema };
const IDS = { traceId: "5B8EFFF798038103D269B633813FC60C", spanId: "eee19b7ec3c1b174" };

const recordings = globSync("../../tests/fixtures/recordings/*/*/otlp/*", { cwd: import.meta.dirname }).map((path) => {
  const [, signal, extension, gzip] = /(logs|traces|metrics)\.(pb|json)(\.gz)?$/.exec(path)!;
  const bytes = Deno.readFileSync(`${import.meta.dirname}/${path}`);
  return {
    path,
    signal: signal as Signal,
    body: gzip ? gunzipSync(bytes) : bytes,
    encoding: extension === "pb" ? "protobuf" as const : "json" as const,
  };
});

const decodeText = (signal: Signal, text: string) => decodeOtlp(signal, new TextEncoder().encode(text), "json");
const logsText = (record: string) => `{"resourceLogs":[{"scopeLogs":[{"logRecords":[${record}]}]}]}`;
const decodeLog = (record: string) => decodeText("logs", logsText(record)).telemetry.logs[0]!;
const decodeSpans = (spans: object[]) =>
  decodeText("traces", JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
const decodeMetrics = (metrics: object[]) =>
  decodeText("metrics", JSON.stringify({ resourceMetrics: [{ scopeMetrics: [{ metrics }] }] }));

Deno.test("every recorded export decodes whole, and JSON gives what protobuf does", () => {
  assert.ok(recordings.length > 80);
  for (const { path, signal, body, encoding } of recordings) {
    const decoded = decodeOtlp(signal, body, encoding);
    const records = Object.values(decoded.telemetry).flat();
    assert.equal(decoded.rejected, 0, path);
    assert.ok(records.length > 0 && records.every((record) => record.emitter.serviceName), path);
    if (encoding === "protobuf") continue;
    const message = fromJson(SCHEMAS[signal], parseAsProtoJson(new TextDecoder().decode(body)));
    assert.deepEqual(decodeOtlp(signal, toBinary(SCHEMAS[signal], message), "protobuf"), decoded, path);
  }
});

Deno.test("JSON keeps every digit of a 64-bit number, quoted or not", () => {
  const log = decodeLog(
    `{"observedTimeUnixNano": 1798910000123456789, "future": {"a": 1}, "severityNumber": 9, "attributes": [
    {"key": "big", "value": {"intValue": 9007199254740993}}, {"key": "small", "value": {"intValue": "42"}},
    {"key": "nan", "value": {"doubleValue": "NaN"}}, {"key": "bytes", "value": {"bytesValue": "AP8="}}, {"key": "none"},
    {"key": "text", "value": {"stringValue": "{\\"spanId\\":\\"ab\\",\\"n\\":1798910000123456789}"}}]}`,
  );
  assert.equal(log.time, 1798910000123456789n);
  assert.equal(log.severityNumber, 9);
  assert.deepEqual(log.attributes, {
    big: "9007199254740993",
    small: 42,
    nan: "NaN",
    bytes: "00ff",
    none: null,
    text: '{"spanId":"ab","n":1798910000123456789}',
  });
});

Deno.test("an attribute named __proto__ is an attribute", () => {
  const { attributes } = decodeLog(
    '{"attributes":[{"key":"__proto__","value":{"kvlistValue":{"values":[{"key":"a"}]}}}]}',
  );
  assert.equal(JSON.stringify(attributes), '{"__proto__":{"a":null}}');
});

Deno.test("half a character costs only that character", () => {
  assert.equal(decodeLog('{"body":{"stringValue":"\\ud83d\\ude00 \\\\ud83d \\ud83d"}}').body, "😀 \\ud83d \ufffd");
  const bytes = toBinary(
    LogsDataSchema,
    fromJson(LogsDataSchema, JSON.parse(logsText('{"body":{"stringValue":"ab"}}'))),
  );
  bytes[bytes.length - 1] = 0xf0;
  assert.equal(decodeOtlp("logs", bytes, "protobuf").telemetry.logs[0]!.body, "a\ufffd");
});

Deno.test("an invalid span is rejected and its neighbours are kept", () => {
  const invalid = [{ traceId: "abcd" }, { traceId: "not hex!" }, { spanId: "0".repeat(16) }, { parentSpanId: "ab" }, {
    endTimeUnixNano: "18446744073709551615",
  }];
  const valid = {
    ...IDS,
    kind: 3,
    status: { code: 2, message: "boom" },
    events: [{ name: "e", timeUnixNano: "1000000001" }],
  };
  const { telemetry, rejected, reason } = decodeSpans([...invalid.map((fault) => ({ ...IDS, ...fault })), valid]);
  assert.equal(rejected, invalid.length);
  assert.match(reason, /trace_id.*span_id.*parent_span_id.*2262/);
  assert.equal(telemetry.spans.length, 1);
  assert.partialDeepStrictEqual(telemetry.spans[0], {
    traceId: IDS.traceId.toLowerCase(),
    spanId: IDS.spanId,
    parentSpanId: "",
    spanKind: "SPAN_KIND_CLIENT",
    statusCode: "STATUS_CODE_ERROR",
    events: [{ name: "e", time: "1970-01-01T00:00:01.000000001Z" }],
  });
});

Deno.test("each kind of metric gives its points", () => {
  const at = (point: object) => ({ timeUnixNano: "5", ...point });
  const { telemetry, rejected } = decodeMetrics([
    { name: "sum", sum: { isMonotonic: true, aggregationTemporality: 1, dataPoints: [at({ asInt: "7" }), at({})] } },
    { name: "gauge", gauge: { dataPoints: [at({ flags: 1 }), { asDouble: 1 }] } },
    {
      name: "histogram",
      histogram: {
        dataPoints: [
          at({ count: 3, min: 0, explicitBounds: [1], bucketCounts: ["1", 2] }),
          at({ explicitBounds: [1] }),
        ],
      },
    },
    { name: "exponential", exponentialHistogram: { dataPoints: [at({ sum: 0, count: 1, zeroCount: 1, scale: -1 })] } },
    {
      name: "summary",
      summary: { dataPoints: [at({ sum: 9, count: 2, quantileValues: [{ quantile: 0.5, value: 4 }] })] },
    },
  ]);
  const empty = { offset: 0, bucketCounts: [] };
  assert.equal(rejected, 3);
  assert.partialDeepStrictEqual(telemetry.points[0], { temporality: "delta", monotonic: true });
  assert.deepEqual(telemetry.points.map((point) => [point.metricType, point.value, point.count, point.detail]), [
    ["sum", 7, undefined, undefined],
    ["gauge", undefined, undefined, undefined],
    ["histogram", undefined, 3, { bounds: [1], bucketCounts: [1, 2], min: 0 }],
    ["exponential_histogram", 0, 1, { scale: -1, zeroCount: 1, zeroThreshold: 0, positive: empty, negative: empty }],
    ["summary", 9, 2, { quantiles: [{ quantile: 0.5, value: 4 }] }],
  ]);
});

Deno.test("deep nesting and a flood of empty records are refused by name", () => {
  const nested = `{"body":${'{"arrayValue":{"values":['.repeat(5000)}${"]}}".repeat(5000)}}`;
  assert.throws(() => decodeLog(nested), { name: "UserError", message: /depth of 100/ });
  assert.throws(() => decodeLog("{},".repeat(1_100_000) + "{}"), { name: "UserError", message: /smaller batches/ });
  const emptyResources = new Uint8Array(2_200_000).map((_, index) => index % 2 ? 0 : 0x0a);
  assert.throws(() => decodeOtlp("logs", emptyResources, "protobuf"), {
    name: "UserError",
    message: /smaller batches/,
  });
});

Deno.test("a damaged export decodes or is refused with a UserError", async () => {
  const small = recordings.filter(({ body }) => body.length < 12_000);
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1 });
  await fc.assert(
    fc.property(fc.constantFrom(...small), damage, ({ signal, body, encoding }, changes) => {
      const damaged = Uint8Array.from(body);
      for (const [at, byte] of changes) damaged[at % damaged.length] = byte;
      try {
        return decodeOtlp(signal, damaged, encoding).rejected >= 0;
      } catch (error) {
        return isUserError(error);
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});
