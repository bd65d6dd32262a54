/** Reads a table's rows as they were written, so that they can be written elsewhere. */
import { exactNanos } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { allOf, identifier, join, raw, type Sql, sql } from "../sql.ts";
import { boundTime, type RowOf, type Table } from "../table.ts";

export const PAGE_ROWS = 2048;

/** @param source has the table's columns, or at least those of `columns`. */
export async function exactRows(
  reader: Reader,
  { columns }: Pick<Table, "columns">,
  source: Sql,
): Promise<RowOf<Table>[]> {
  const selected = columns.map(({ name, type }) =>
    type === "nanos" ? sql`${exactNanos(identifier(name))} AS ${identifier(name)}` : identifier(name)
  );
  const rows = await reader.query<Record<string, string | bigint>>(
    sql`SELECT ${join(selected)} FROM (${source}) source`,
  );
  for (const { field } of columns.filter(({ type }) => type === "nanos")) {
    for (const row of rows) row[field] &&= BigInt(row[field]);
  }
  return rows as unknown as RowOf<Table>[];
}

/** Every row, in pages that follow each other in time. The rows of one instant share a page. */
export async function* pagesOf(reader: Reader, table: Table): AsyncGenerator<RowOf<Table>[]> {
  const time = { columns: table.columns.filter(({ field }) => field === "ts") };
  for (let unread = raw("TRUE");;) {
    const offset = raw(String(PAGE_ROWS - 1));
    const [last] = await exactRows(
      reader,
      time,
      sql`SELECT ts FROM ${table} WHERE ${unread} ORDER BY ts LIMIT 1 OFFSET ${offset}`,
    );
    const inPage = allOf(unread, last && sql`ts <= ${boundTime(last.ts)}`);
    yield await exactRows(reader, table, sql`SELECT * FROM ${table} WHERE ${inPage}`);
    if (!last) return;
    unread = sql`ts > ${boundTime(last.ts)}`;
  }
}
