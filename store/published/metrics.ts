import { allOf, anyOf, identifier, join, raw, type Sql, sql } from "../sql.ts";
import { otlpPoints } from "../tables.ts";
import { attributeTypes } from "./attribute_types.ts";
import { EXPECTED_METRICS } from "./expected_metrics.ts";
import { type Metric, metricTableName, tagName } from "./metric_names.ts";
import type { DistributionDialect, MetricTables, QuerySession } from "./session.ts";

/** One of the tables that a metric's points are shown as. */
interface Part {
  suffix: string;
  value: string;
  /** The tag that tells apart the rows of one point, and how to make those rows. */
  spread?: { tag: string; rows: keyof DistributionDialect };
}

const SUM: Part = { suffix: "_sum", value: "value" };
const COUNT: Part = { suffix: "_count", value: "count" };
const PLAIN: Part[] = [{ suffix: "", value: "value" }];
const PARTS: Record<string, Part[]> = {
  histogram: [SUM, COUNT, { suffix: "_bucket", value: "reading", spread: { tag: "le", rows: "buckets" } }],
  summary: [SUM, COUNT, { suffix: "", value: "reading", spread: { tag: "quantile", rows: "quantiles" } }],
  exponential_histogram: [SUM, COUNT],
};

const RESOURCE_TAG =
  /^(?:service\.(?:name|namespace|version|instance\.id)|deployment\.environment(?:\.name)?|cloud\.(?:region|availability_zone)|container\.name|k8s\.\w+\.name)$/;
const RESOURCE_COPIES = new Map([["service.name", "job"], ["service.instance.id", "instance"]]);

/** How many metrics are listed. Any other can still be read by name. */
const MAX_METRICS = 2000;

/** Metrics as views of their stored points. */
export function metricViews(session: QuerySession, distributions: DistributionDialect): MetricTables {
  return {
    names: async () => [...new Set((await tablesWhere(session, raw("TRUE"))).map(({ name }) => name))],
    view: (name) => metricView(session, distributions, name),
  };
}

/** The table of that name, if some metric makes one. Several may, such as `a.b` and `a_b`. */
async function metricView(
  session: QuerySession,
  distributions: DistributionDialect,
  tableName: string,
): Promise<Sql | undefined> {
  const name = tableName.toLowerCase();
  const candidates = await tablesWhere(session, sql`starts_with(${stem(sql`${name}`)}, ${stem(raw("metric_name"))})`);
  const tables = candidates.filter((table) => table.name.toLowerCase() === name);
  const expectedTags = EXPECTED_METRICS.get(name);
  if (tables.length === 0 && !expectedTags) return undefined;

  const points = sql`(SELECT * FROM ${otlpPoints} WHERE ${anyOf(tables.map(({ metric }) => isOf(metric)))}) points`;
  const tags = await tagsOf(session, points);
  for (const tag of [...expectedTags ?? [], ...tables.flatMap(({ part }) => part.spread?.tag ?? [])]) {
    tags.getOrInsert(tag, raw("CAST(NULL AS TEXT)"));
  }

  function rowsOf({ value, spread }: Part, where: Sql): Sql {
    const own = sql`SELECT * FROM ${otlpPoints} WHERE ${where}`;
    const columns = [...tags].map(([tag, text]) =>
      sql`${tag === spread?.tag ? raw("label") : text} AS ${identifier(tag)}`
    );
    return sql`
      SELECT ${join([sql`ts AS greptime_timestamp, ${identifier(value)} AS greptime_value`, ...columns])}
      FROM (${spread ? distributions[spread.rows](own) : own}) points WHERE ${identifier(value)} IS NOT NULL`;
  }
  if (tables.length === 0) return rowsOf(SUM, raw("FALSE"));
  return join(tables.map(({ metric, part }) => rowsOf(part, isOf(metric))), " UNION ALL ");
}

async function tablesWhere(session: QuerySession, where: Sql): Promise<{ name: string; metric: Metric; part: Part }[]> {
  const metrics = await session.query<Metric>(sql`
    SELECT * FROM (SELECT DISTINCT metric_name, unit, metric_type, monotonic FROM ${otlpPoints}) metrics
    WHERE ${where} ORDER BY metric_name LIMIT ${MAX_METRICS}`);
  return metrics.flatMap((metric) =>
    (PARTS[metric.metricType] ?? PLAIN).map((part) => ({ name: metricTableName(metric) + part.suffix, metric, part }))
  ).filter(({ name }) => name !== "");
}

/** What is left of a name without all that naming a table may drop or move. A table's stem starts with its metric's. */
function stem(name: Sql): Sql {
  return sql`regexp_replace(lower(regexp_replace(${name}, '[^A-Za-z0-9]+', '_', 'g')), '_|total|ratio', '', 'g')`;
}

function isOf({ metricName, unit, metricType, monotonic }: Metric): Sql {
  return allOf(
    sql`metric_name = ${metricName}`,
    sql`unit = ${unit}`,
    sql`metric_type = ${metricType}`,
    sql`monotonic = ${monotonic}`,
  );
}

async function tagsOf(session: QuerySession, points: Sql): Promise<Map<string, Sql>> {
  const sources = new Map<string, Sql[]>();
  function add(tag: string, object: Sql, key: string): void {
    sources.getOrInsert(tag, []).push(session.json.attribute(object, key, "text"));
  }
  const [own, resource] = [raw("attributes"), raw("resource_attributes")];
  for (const key of (await attributeTypes(session, points, own)).keys()) if (key) add(tagName(key), own, key);
  for (const key of (await attributeTypes(session, points, resource)).keys()) {
    if (RESOURCE_TAG.test(key)) add(tagName(key), resource, key);
    const copy = RESOURCE_COPIES.get(key);
    if (copy) add(copy, resource, key);
  }
  return new Map([...sources].map(([tag, texts]) => [tag, sql`coalesce(${join(texts)})`]));
}
