import { type Sql, sql } from "../sql.ts";
import type { AttributeType, QuerySession } from "./session.ts";

/** How many keys of one kind a `*` shows: the most used. Any other can still be read by name. */
const MAX_COLUMNS = 500;

/** The type that holds every value of each key: of `keys`, or else of the most used. A key never seen is left out. */
export async function attributeTypes(
  session: QuerySession,
  source: Sql,
  object: Sql,
  keys?: string[],
): Promise<Map<string, AttributeType>> {
  if (keys?.length === 0) return new Map();
  const rows = await session.query<{ key: string; type: AttributeType }>(sql`
    SELECT "key", "type" FROM (
      SELECT "key", CASE WHEN min("type") = max("type") THEN min("type")
        WHEN bool_and("type" IN ('integer', 'float')) THEN 'float' ELSE 'text' END AS "type", sum(uses) AS total
      FROM (${session.json.attributeTypes(source, object, keys)}) seen
      GROUP BY "key" ORDER BY total DESC, "key" LIMIT ${keys?.length ?? MAX_COLUMNS}
    ) common ORDER BY "key"`);
  return new Map(rows.filter(({ key }) => !key.includes("\0")).map(({ key, type }) => [key, type]));
}
