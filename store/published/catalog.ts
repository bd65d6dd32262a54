/**
 * The published tables are defined when a statement names them, with the attribute columns that it reads. So no
 * number of attribute or metric names costs anything at ingest or start-up.
 */
import type { PriceList } from "../prices/price_list.ts";
import { join, type Sql, sql } from "../sql.ts";
import {
  advice,
  buildEvents,
  externalChanges,
  projectState,
  promptInsights,
  quotaReadings,
  schemaVersion,
  securitySignals,
  sessions,
  toolCalls,
} from "../tables.ts";
import { anomalyEmits } from "./anomaly_emits.ts";
import { logs } from "./logs.ts";
import { modelPricing } from "./model_pricing.ts";
import { ROLLUPS } from "./rollups.ts";
import type { CheckedStatement, QuerySession } from "./session.ts";
import { traces } from "./traces.ts";
import { VIEWS } from "./views.ts";

type Definer = (session: QuerySession, statement: CheckedStatement, prices: PriceList) => Sql | Promise<Sql>;

const ON_DEMAND = new Map<string, Definer>([
  ["opentelemetry_logs", ({ json }) => logs(json)],
  ["opentelemetry_traces", traces],
  ["tma1_anomaly_emits", () => anomalyEmits],
  ["tma1_model_pricing", (_session, _statement, prices) => modelPricing(prices)],
  ...Object.entries(ROLLUPS).map(([name, view]): [string, Definer] => [name, () => view]),
]);

const ALWAYS_THERE = [
  ...Object.keys(VIEWS),
  ...[
    advice,
    buildEvents,
    externalChanges,
    projectState,
    promptInsights,
    quotaReadings,
    schemaVersion,
    securitySignals,
    sessions,
    toolCalls,
  ].map(({ name }) => name),
];

/** Each costs a scan, so `information_schema` shows no more than this. */
const MAX_METRICS_IN_CATALOG = 200;

/** @param like a pattern for SQL's LIKE. */
export async function tableNames(session: QuerySession, like = "%"): Promise<string[]> {
  const names = new Set([...ALWAYS_THERE, ...ON_DEMAND.keys(), ...await session.metrics.names()]);
  const rows = join([...names].map((name) => sql`(${name})`));
  const found = await session.query<{ name: string }>(
    sql`SELECT "name" FROM (VALUES ${rows}) AS t ("name") WHERE "name" LIKE ${like} ORDER BY 1`,
  );
  return found.map(({ name }) => name);
}

export async function viewsFor(
  session: QuerySession,
  statement: CheckedStatement,
  prices: PriceList,
): Promise<Map<string, Sql>> {
  const names = [...statement.tables];
  if (statement.readsCatalog) {
    names.push(...ON_DEMAND.keys(), ...(await session.metrics.names()).slice(0, MAX_METRICS_IN_CATALOG));
  }
  const views = new Map<string, Sql>();
  for (const name of new Set(names)) {
    if (ALWAYS_THERE.includes(name)) continue;
    const view = await (ON_DEMAND.get(name)?.(session, statement, prices) ?? session.metrics.view(name));
    if (view) views.set(name, view);
  }
  return views;
}
