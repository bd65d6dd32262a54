import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import { type Column, column, type ColumnType, type Table } from "../table.ts";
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

const WORDS: Column = { field: "words", name: "words", type: "longText", nullable: false };
const GRADE: Column = { field: "grade", name: "grade", type: "integer", nullable: false };
/** The words are in lower case already. */
const FULLTEXT = " FULLTEXT INDEX WITH (analyzer = 'English', case_sensitive = 'true', backend = 'bloom')";

/** Messages have two more than in the embedded store: see `fulltext.ts`. */
export function storedColumns({ name, columns }: Table): Column[] {
  return name === messageBlocks.name ? [...columns, WORDS, GRADE] : columns;
}

/** A row is known by its key and its time: written again, it is replaced. No TTL is inherited from the database. */
export function createTable(table: Table): Sql {
  const columns = storedColumns(table).map((one) => {
    const options = one.name === "ts" ? " NOT NULL" : one === WORDS ? FULLTEXT : "";
    return sql`${identifier(one.name)} ${raw(COLUMN_TYPES[one.type] + options)}`;
  });
  return sql`CREATE TABLE IF NOT EXISTS ${table} (
    ${join(columns)}, TIME INDEX ("ts"), PRIMARY KEY (${join(table.key.map(column))})
  ) ENGINE = mito WITH (ttl = 'forever')`;
}
