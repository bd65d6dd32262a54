/** Metrics also go to GreptimeDB's own ingest, which makes a table of each that PromQL can read. */
import { log } from "../../shared/log.ts";
import { StoreUnavailable } from "../engine.ts";
import type { HttpApi } from "./http_api.ts";
import type { PointRow } from "./metrics_export.ts";

const POINTS_PER_EXPORT = 2000;

/** A point sent again overwrites itself. @throws {StoreUnavailable} unless the fault is with the points. */
export async function sendMetrics(http: HttpApi, points: readonly PointRow[]): Promise<void> {
  for (let start = 0; start < points.length; start += POINTS_PER_EXPORT) {
    const { encodeMetrics } = await import("./metrics_export.ts");
    await send(http, points.slice(start, start + POINTS_PER_EXPORT), encodeMetrics);
  }
}

async function send(
  http: HttpApi,
  points: PointRow[],
  encode: (points: PointRow[]) => Uint8Array<ArrayBuffer>,
): Promise<void> {
  const response = await http.send("writer", "/v1/otlp/v1/metrics", {
    method: "POST",
    headers: { "content-type": "application/x-protobuf" },
    body: encode(points),
  });
  const error = (await response.text().catch(() => "")).slice(0, 300);
  if (response.ok) return;
  if (![400, 500].includes(response.status)) {
    throw new StoreUnavailable(`GreptimeDB answered metrics with HTTP ${response.status}: ${error}`);
  }
  // One metric that it cannot take must hold up neither the others nor our own table, which keeps every point.
  const metrics = Map.groupBy(points, ({ metricName }) => metricName);
  if (metrics.size === 1) {
    return log("warn", "PromQL will lack points that GreptimeDB refused", { metric: points[0]!.metricName, error });
  }
  for (const ofMetric of metrics.values()) await send(http, ofMetric, encode);
}
