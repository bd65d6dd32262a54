import type { AttributeType, DistributionDialect, JsonDialect } from "../published/session.ts";
import { join, raw, type Sql, sql } from "../sql.ts";

const TYPES: Record<AttributeType, string> = {
  text: "VARCHAR",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  json: "JSON",
};

function pointer(key: string): Sql {
  return sql`${`/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`}`;
}

function listOf(items: Sql[]): Sql {
  return sql`[${join(items)}]`;
}

export const duckDbJson: JsonDialect & DistributionDialect = {
  asJson: (text) => sql`CAST(${text} AS JSON)`,

  attribute: (object, key, type) =>
    sql`TRY_CAST(json_extract_string(${object}, ${pointer(key)}) AS ${raw(TYPES[type])})`,

  attributeTypes(source, object, keys): Sql {
    const names = keys ? listOf(keys.map((key) => sql`${key}`)) : sql`json_keys(${object})`;
    const types = sql`json_type(${object}, ${keys ? listOf(keys.map(pointer)) : raw("'$.*'")})`;
    return sql`
      SELECT key, uses, CASE WHEN kind LIKE '%BIGINT' THEN 'integer' WHEN kind = 'DOUBLE' THEN 'float'
        WHEN kind = 'BOOLEAN' THEN 'boolean' WHEN kind = 'VARCHAR' THEN 'text' ELSE 'json' END AS type
      FROM (
        SELECT key, kind, count(*) AS uses
        FROM (SELECT unnest(${names}) AS key, unnest(${types}) AS kind FROM ${source}) GROUP BY ALL)
      WHERE kind <> 'NULL'`;
  },

  buckets: (points) =>
    sql`
    SELECT *, coalesce(bounds[place], 'inf') AS label, list_sum(counts[:place]) AS reading FROM (
      SELECT *, generate_subscripts(counts, 1) AS place FROM (
        SELECT *, json_extract_string(detail, '$.bounds[*]') AS bounds,
          CAST(json_extract(detail, '$.bucketCounts') AS DOUBLE[]) AS counts
        FROM (${points})))`,

  quantiles: (points) =>
    sql`
    SELECT *, unnest(json_extract_string(detail, '$.quantiles[*].quantile')) AS label,
      CAST(unnest(json_extract_string(detail, '$.quantiles[*].value')) AS DOUBLE) AS reading
    FROM (${points})`,
};
