import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { logsExport, nanos, spanOf, spansExport } from "../support/otlp_exports.ts";
import { sendHead } from "../support/raw_http.ts";
import { Tma1 } from "../support/server.ts";

const JSON_TYPE = { "content-type": "application/json" };
const bytesOf = (value) => new TextEncoder().encode(JSON.stringify(value));

Deno.test("OTLP is taken at both paths, plain, gzipped or chunked, and a retry adds nothing", async () => {
  await using tma1 = await Tma1.start();
  const post = async (path, body, headers = {}) => {
    const response = await fetch(tma1.url + path, { method: "POST", body, headers: { ...JSON_TYPE, ...headers } });
    assert.deepEqual([response.status, await response.json()], [200, {}]);
  };
  const exportOf = (serial) => bytesOf(spansExport([spanOf(serial)]));
  for (let round = 0; round < 2; round++) {
    await post("/v1/traces", exportOf(1));
    await post("/v1/otlp/v1/traces", exportOf(2));
    await post("/v1/traces", gzipSync(exportOf(3)), { "content-encoding": "gzip" });
    await post("/v1/traces", ReadableStream.from([exportOf(4).slice(0, 9), exportOf(4).slice(9)]));
  }
  assert.equal(await tma1.count("opentelemetry_traces"), 4);

  const twin = { timeUnixNano: nanos(Date.UTC(2027, 0, 2)), body: { stringValue: "tick" } };
  await Promise.all([1, 2, 3].map(() => tma1.otlp("logs", logsExport([twin, twin]))));
  assert.equal(await tma1.count("opentelemetry_logs"), 2);
  assert.equal((await tma1.otlp("metrics", new Uint8Array())).status, 200);
});

Deno.test("a log record with no time is of now, outlasts a TTL, and is stored once", async () => {
  await using tma1 = await Tma1.start({ TMA1_DATA_TTL: "1d" });
  const untimed = logsExport([{ body: { stringValue: "tick" } }, { body: { stringValue: "tick" } }]);
  await Promise.all([1, 2, 3].map(() => tma1.otlp("logs", untimed)));
  await tma1.restart();
  await tma1.otlp("logs", untimed);
  assert.equal(await tma1.count("opentelemetry_logs"), 2);
  assert.equal(await tma1.count("opentelemetry_logs WHERE timestamp > now() - INTERVAL '10 minutes'"), 2);
});

Deno.test("an OTLP export that got a 200 survives kill -9", async () => {
  await using tma1 = await Tma1.start();
  assert.equal((await tma1.otlp("traces", spansExport([spanOf(1), spanOf(2)]))).status, 200);
  await tma1.restart("SIGKILL");
  assert.equal(await tma1.count("opentelemetry_traces"), 2);
});

Deno.test("bad OTLP gets the status of the spec and a message, and loses nothing else", async () => {
  await using tma1 = await Tma1.start();
  const refused = async (status, message, body, headers) => {
    const reply = await tma1.otlp("traces", body, headers);
    assert.equal(reply.status, status);
    assert.match(reply.text, message);
  };
  await refused(400, /protobuf/i, new Uint8Array([0x0a, 0xff]));
  await refused(400, /JSON/, new TextEncoder().encode("{"), JSON_TYPE);
  await refused(400, /not gzip/, bytesOf({}), { ...JSON_TYPE, "content-encoding": "gzip" });
  await refused(415, /Content-Type must be/, bytesOf({}), { "content-type": "text/plain" });
  await refused(415, /Content-Encoding must be/, bytesOf({}), { "content-encoding": "br" });
  await refused(413, /32 MiB/, gzipSync(new Uint8Array(200 << 20)), { "content-encoding": "gzip" });

  const announced = await sendHead(tma1.port, "POST /v1/logs", { "content-length": "999999999" });
  assert.equal(announced.status, 413);
  const wrongMethod = await fetch(`${tma1.url}/v1/logs`);
  assert.deepEqual([wrongMethod.status, wrongMethod.headers.get("allow")], [405, "POST"]);
  await wrongMethod.body.cancel();

  const partial = await tma1.otlp("traces", spansExport([spanOf(1), { ...spanOf(2), spanId: "" }]));
  assert.equal(partial.status, 200);
  assert.equal(JSON.parse(partial.text).partialSuccess.rejectedSpans, "1");
  assert.equal(await tma1.count("opentelemetry_traces"), 1);
});
