import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import { column, type ColumnType, type Table } from "../table.ts";
import { messageBlocks } from "../tables.ts";

const COLUMN_TYPES: Record<ColumnType, string> = {
  text: "STRING",
  longText: "STRING",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  time: "TIMESTAMP(3)",
  nanos: "TIMESTAMP(9)",
};

const FULLTEXT = " FULLTEXT INDEX WITH (analyzer = 'English', case_sensitive = 'false', backend = 'bloom')";

/** A row is known by its key and its time: written again, it is replaced. No TTL is inherited from the database. */
export function createTable(table: Table): Sql {
  const columns = table.columns.map(({ name, type }) => {
    const searched = table.name === messageBlocks.name && name === "content";
    return sql`${identifier(name)} ${
      raw(COLUMN_TYPES[type] + (name === "ts" ? " NOT NULL" : searched ? FULLTEXT : ""))
    }`;
  });
  return sql`CREATE TABLE IF NOT EXISTS ${table} (
    ${join(columns)}, TIME INDEX ("ts"), PRIMARY KEY (${join(table.key.map(column))})
  ) ENGINE = mito WITH (ttl = 'forever')`;
}
