/** Metrics also go to GreptimeDB's own ingest, which makes a table of each that PromQL can read. */
import { log } from "../../shared/log.ts";
import { StoreUnavailable } from "../engine.ts";
import { TABLES } from "../tables.ts";
import type { HttpApi } from "./http_api.ts";
import type { PointRow } from "./metrics_export.ts";

const POINTS_PER_EXPORT = 2000;

/** A point sent again overwrites itself. @throws {StoreUnavailable} unless the fault is with the points. */
export async function sendMetrics(http: HttpApi, points: readonly PointRow[]): Promise<void> {
  const sendable = points.filter(({ metricName }) => !namesOurTable(metricName));
  for (let start = 0; start < sendable.length; start += POINTS_PER_EXPORT) {
    await send(http, sendable.slice(start, start + POINTS_PER_EXPORT));
  }
}

/** GreptimeDB would take that table for an old metric's, and write the whole export under its old names. */
function namesOurTable(metricName: string): boolean {
  const table = metricName.toLowerCase().replace(/[.-]/g, "_");
  return TABLES.some(({ name }) => name === table);
}

async function send(http: HttpApi, points: PointRow[]): Promise<void> {
  const { encodeMetrics } = await import("./metrics_export.ts");
  let error: string | undefined;
  for (const body of encodeMetrics(points)) error = await refusalOf(http, body) ?? error;
  if (error === undefined) return;
  // One metric that it cannot take must hold up neither the others nor our own table, which keeps every point.
  const metrics = Map.groupBy(points, ({ metricName }) => metricName);
  if (metrics.size === 1) {
    return log("warn", "PromQL will lack points that GreptimeDB refused", { metric: points[0]!.metricName, error });
  }
  for (const ofMetric of metrics.values()) await send(http, ofMetric);
}

async function refusalOf(http: HttpApi, body: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
  const response = await http.send("writer", "/v1/otlp/v1/metrics", {
    method: "POST",
    headers: { "content-type": "application/x-protobuf" },
    body,
  });
  const error = (await response.text().catch(() => "")).slice(0, 300);
  if (response.ok) return undefined;
  if ([400, 500].includes(response.status)) return error;
  throw new StoreUnavailable(`GreptimeDB answered metrics with HTTP ${response.status}: ${error}`);
}
