/** The tables that the native ingest makes of metrics. */
import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { type Metric, metricTableName } from "../published/metric_names.ts";
import { identifier, type Sql, sql } from "../sql.ts";
import { otlpPoints } from "../tables.ts";

/** Every point gets these tags, so that machines do not overwrite each other and a session can be forgotten. */
export const HOST_TAG = "tma1_host";
export const SESSION_TAG = "tma1_session";
export const NO_SESSION = "none";

const SUFFIXES: Record<string, string[]> = {
  histogram: ["_sum", "_count", "_bucket"],
  exponential_histogram: ["_sum", "_count", "_bucket"],
  summary: ["_sum", "_count", ""],
};

interface Run extends Metric {
  host: string;
  conversationId?: string;
  firstAt: number;
  lastAt: number;
}

export async function nativeTableNames(reader: Reader, database: string): Promise<string[]> {
  const tables = await reader.query<{ tableName: string }>(sql`
    SELECT table_name FROM information_schema.tables
    WHERE table_schema = ${database} AND "engine" = 'metric' AND table_name <> 'greptime_physical_table'`);
  return tables.map(({ tableName }) => tableName);
}

/** Removes the copies of those of our points that match, which are chosen by time, by machine or by session. */
export async function removeNativePoints(reader: Reader, database: string, where: Sql): Promise<void> {
  const series = sql`metric_name, unit, metric_type, monotonic, host, conversation_id`;
  const runs = await reader.query<Run>(sql`
    SELECT ${series}, min(ts) AS first_at, max(ts) AS last_at FROM ${otlpPoints} WHERE ${where} GROUP BY ${series}`);
  if (runs.length === 0) return;
  const present = await nativeTableNames(reader, database);
  for (const group of Map.groupBy(runs, (run) => [metricTableName(run), run.metricType, run.host].join()).values()) {
    const [run] = group as [Run];
    const from = group.reduce((time, { firstAt }) => Math.min(time, firstAt), Infinity);
    const to = group.reduce((time, { lastAt }) => Math.max(time, lastAt), 0);
    const names = (SUFFIXES[run.metricType] ?? [""]).map((suffix) => metricTableName(run) + suffix);
    for (const name of names.filter((name) => present.includes(name))) {
      await reader.query(sql`
        DELETE FROM ${identifier(name)}
        WHERE ${identifier(HOST_TAG)} = ${run.host}
          AND ${isIn(identifier(SESSION_TAG), group.map(({ conversationId }) => conversationId ?? NO_SESSION))}
          AND greptime_timestamp >= ${new Date(from)} AND greptime_timestamp <= ${new Date(to)}`);
    }
  }
}
