import type { Reader } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";

/** The texts that `column` holds in the matching rows, empty ones aside. */
export async function distinct(reader: Reader, column: Sql, table: Sql, where: Sql): Promise<string[]> {
  const rows = await reader.query<{ found: string }>(
    sql`SELECT DISTINCT ${column} AS found FROM ${table} WHERE ${where} AND ${column} <> ''`,
  );
  return rows.map(({ found }) => found);
}
