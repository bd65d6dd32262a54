import type { AttributeType, JsonDialect } from "../published/session.ts";
import { join, raw, type Sql, sql } from "../sql.ts";

/** The published columns that hold JSON. */
export const JSON_COLUMNS = new Set(
  ["log_attributes", "scope_attributes", "resource_attributes", "span_attributes", "span_events", "span_links"],
);

const GETTERS: Record<Exclude<AttributeType, "json">, string> = {
  text: "json_get_string",
  integer: "json_get_int",
  float: "json_get_float",
  boolean: "json_get_bool",
};

const FLAT_LIST = String.raw`\[(?:"(?:[^"\\]|\\.)*"|[^"\[\]])*\]`;

export const greptimeJson: JsonDialect = {
  // What `parse_json` makes would be shown as bytes. So a column stays text, and is parsed where a function reads it.
  asJson: (text) => text,
  attribute,

  /** GreptimeDB cannot list an object's keys, so only those that are named are found. */
  attributeTypes(source, object, keys): Sql {
    if (!keys) return raw(`SELECT '' AS "key", '' AS "type", 0 AS uses WHERE FALSE`);
    return join(
      keys.map((key) => {
        // The getters coerce, but the stored text, which has no spaces, tells a string from what it spells.
        const has = (start: string): Sql => sql`strpos(${object}, ${`${JSON.stringify(key)}:${start}`}) > 0`;
        const text = attribute(object, key, "text");
        return sql`
          SELECT ${key} AS "key", CASE WHEN ${text} IS NULL THEN 'json' WHEN ${has('"')} THEN 'text'
            WHEN ${text} IN ('true', 'false') THEN 'boolean'
            WHEN ${attribute(object, key, "integer")} IS NULL THEN 'float' ELSE 'integer' END AS "type", 1 AS uses
          FROM ${source}
          WHERE ${has("")} AND NOT ${has("null")} AND json_path_exists(parse_json(${object}), ${pathOf(key)})`;
      }),
      " UNION ALL ",
    );
  },
};

function attribute(object: Sql, key: string, type: AttributeType): Sql {
  const place = sql`parse_json(${object}), ${pathOf(key)}`;
  if (type !== "json") return sql`${raw(GETTERS[type])}(${place})`;
  // No getter gives a list, so one is cut out of the text.
  const list = `${JSON.stringify(key).replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")}:(${FLAT_LIST})`;
  return sql`coalesce(json_to_string(json_get_object(${place})), regexp_match(${object}, ${list})[1])`;
}

function pathOf(key: string): string {
  return `[${JSON.stringify(key)}]`;
}
