import assert from "node:assert/strict";
import { fromBinary } from "@bufbuild/protobuf";
import { ExportMetricsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/metrics/v1/metrics_service_pb.ts";
import type { HttpApi } from "./http_api.ts";
import type { PointRow } from "./metrics_export.ts";
import { sendMetrics } from "./native_metrics.ts";

function point(metricName: string, metricType: string, ts: number, more: Partial<PointRow> = {}) {
  const plain = { host: "h", unit: "", attributes: "{}", resourceAttributes: "{}", monotonic: false };
  return { ...plain, metricName, metricType, ts, value: 1, count: 1, ...more } as PointRow;
}

/** The times that GreptimeDB would keep of each table. Within an export, a histogram replaces its tables' rows. */
async function keptOf(points: PointRow[]) {
  const kept: Record<string, number[]> = {};
  function send(_user: string, _path: string, { body }: RequestInit) {
    const tables = new Map<string, number[]>();
    const { resourceMetrics } = fromBinary(ExportMetricsServiceRequestSchema, body as Uint8Array);
    for (const { name, data } of resourceMetrics.flatMap((one) => one.scopeMetrics).flatMap((one) => one.metrics)) {
      const times = data.value!.dataPoints.map(({ timeUnixNano }) => Number(timeUnixNano / 1_000_000n));
      const table = name.replaceAll(".", "_");
      if (data.case === "histogram") tables.set(`${table}_count`, times);
      else tables.getOrInsert(table, []).push(...times);
    }
    for (const [table, times] of tables) kept[table] = [...kept[table] ?? [], ...times].sort();
    return Promise.resolve(new Response());
  }
  await sendMetrics({ send } as unknown as HttpApi, points);
  return kept;
}

Deno.test("the native ingest keeps every point of a histogram", async () => {
  const kept = await keptOf([
    point("a.wait.count", "gauge", 1),
    point("a.wait", "histogram", 2),
    point("a.wait", "histogram", 3, { attributes: '{"tool":"x"}' }),
    point("a.wait", "histogram", 4, { resourceAttributes: '{"service.name":"other"}' }),
    point("a.wait", "histogram", 5, { temporality: "delta" }),
    point("a_wait", "exponential_histogram", 6),
    point("load", "gauge", 7),
    point("load", "gauge", 8),
  ]);
  assert.deepEqual(kept, { a_wait_count: [1, 2, 3, 4, 5, 6], load: [7, 8] });
});

Deno.test("a metric with the name of one of our tables is not sent", async () => {
  const kept = await keptOf([point("TMA1.sessions", "gauge", 1), point("tma1.load", "gauge", 2)]);
  assert.deepEqual(kept, { tma1_load: [2] });
});
