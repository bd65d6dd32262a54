/** OpenClaw's channels and queues. Only its metrics tell of them. */
import { isIn } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { otlpPoints } from "../../tables.ts";
import { type Filter, rowsMatching } from "../filter.ts";

export interface Gateway {
  channels: (
    & { name: string; queued: number; processed: number; failed: number }
    & Partial<Record<"meanMs" | "tokens" | "reportedCostUsd", number>>
  )[];
  lanes: { name: string; jobs: number; meanWaitMs?: number; meanDepth?: number }[];
  outcomes: Record<string, number>;
  sessionStates: Record<string, number>;
  stuckSessions: number;
  webhookErrors: number;
}

const METRICS = [
  "message.queued",
  "message.processed",
  "message.duration_ms",
  "queue.wait_ms",
  "queue.depth",
  "session.state",
  "session.stuck",
  "webhook.error",
  "tokens",
  "cost.usd",
] as const;
type Metric = (typeof METRICS)[number];

/** The metric's other two kinds, `prompt` and `total`, repeat these. */
const TOKEN_KINDS = ["input", "output", "cache_read", "cache_write"];

/** What one series gained in the period. */
interface Gain {
  metricName: string;
  labels: Record<string, unknown>;
  value: number;
  count: number;
}

export async function gateway(reader: Reader, filter: Filter): Promise<Gateway> {
  const gains = await gainsIn(reader, filter);
  const totalsBy = (name: string, metric: Metric): Record<string, number> =>
    Object.fromEntries(groups(of(gains, metric), name).map(([label, group]) => [label, total(group)]));
  return {
    channels: groups(gains, "channel").map(([name, channel]) => ({
      name,
      queued: total(of(channel, "message.queued")),
      processed: total(of(channel, "message.processed")),
      failed: total(of(channel, "message.processed").filter((gain) => labelOf(gain, "outcome") === "error")),
      meanMs: mean(of(channel, "message.duration_ms")),
      tokens: total(of(channel, "tokens").filter((gain) => TOKEN_KINDS.includes(labelOf(gain, "token")))) || undefined,
      reportedCostUsd: total(of(channel, "cost.usd")) || undefined,
    })).sort((a, b) => b.processed - a.processed),
    lanes: groups(gains, "lane").map(([name, lane]) => ({
      name,
      jobs: total(of(lane, "queue.wait_ms"), "count"),
      meanWaitMs: mean(of(lane, "queue.wait_ms")),
      meanDepth: mean(of(lane, "queue.depth")),
    })).sort((a, b) => b.jobs - a.jobs),
    outcomes: totalsBy("outcome", "message.processed"),
    sessionStates: totalsBy("state", "session.state"),
    stuckSessions: total(of(gains, "session.stuck")),
    webhookErrors: total(of(gains, "webhook.error")),
  };
}

/** A cumulative series starts again, with a new start time, whenever the gateway does. */
async function gainsIn(reader: Reader, { since = 0, until, host }: Filter): Promise<Gain[]> {
  const from = new Date(since);
  const gained = (column: Sql): Sql =>
    sql`coalesce(CASE WHEN temporality = 'delta' THEN sum(CASE WHEN ts >= ${from} THEN ${column} END)
      ELSE max(${column}) - coalesce(max(CASE WHEN ts < ${from} THEN ${column} END), 0) END, 0) AS ${column}`;
  const rows = await reader.query<Omit<Gain, "labels"> & { attributes: string }>(sql`
    SELECT metric_name, attributes, ${gained(sql`"value"`)}, ${gained(sql`"count"`)} FROM ${otlpPoints} p
    WHERE ${isIn(sql`metric_name`, METRICS.map((name) => `openclaw.${name}`))} AND ${rowsMatching({ until, host }, "p")}
    GROUP BY metric_name, attributes, host, temporality, started_at HAVING max(ts) >= ${from}
    ORDER BY attributes, metric_name`);
  return rows.filter(({ value, count }) => value > 0 || count > 0)
    .map((row) => ({ ...row, labels: JSON.parse(row.attributes) }));
}

function of(gains: Gain[], metric: Metric): Gain[] {
  return gains.filter(({ metricName }) => metricName === `openclaw.${metric}`);
}

function labelOf({ labels }: Gain, name: string): string {
  return String(labels[`openclaw.${name}`] ?? "");
}

function groups(gains: Gain[], name: string): [string, Gain[]][] {
  return [...Map.groupBy(gains, (gain) => labelOf(gain, name))].filter(([label]) => label !== "");
}

function total(gains: Gain[], field: "value" | "count" = "value"): number {
  return gains.reduce((sum, gain) => sum + gain[field], 0);
}

function mean(gains: Gain[]): number | undefined {
  return total(gains, "count") > 0 ? total(gains) / total(gains, "count") : undefined;
}
