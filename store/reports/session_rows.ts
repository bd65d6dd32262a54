import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { allOf, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";

/** What follows FROM to give these sessions' rows. More conditions can be added with AND. */
export function sessionRows(table: Table, sessionIds: readonly string[], reader: Reader): Sql {
  const span = reader.spanOf?.(table, sessionIds);
  const during = span && sql`ts BETWEEN ${new Date(span.earliest)} AND ${new Date(span.latest)}`;
  return sql`${table} WHERE ${allOf(isIn(sql`session_id`, sessionIds), during)}`;
}
