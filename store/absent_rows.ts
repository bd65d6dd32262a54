import { isIn } from "./dialect.ts";
import type { Reader } from "./engine.ts";
import { join, sql } from "./sql.ts";
import { boundTime, column, type Fields, type Row, type Table } from "./table.ts";

/** Those of `rows` whose key and time are neither stored nor those of an earlier one. */
export async function absentRows<F extends Fields>(
  reader: Reader,
  table: Table<F>,
  rows: readonly Row<F>[],
): Promise<Row<F>[]> {
  if (rows.length === 0) return [];
  const times = rows.map((row) => Reflect.get(row, "ts") as number | bigint);
  const from = times.reduce((a, b) => a < b ? a : b);
  const to = times.reduce((a, b) => a > b ? a : b);
  const [first] = table.key;
  const stored = await reader.query<object>(sql`
    SELECT ts, ${join(table.key.map(column))} FROM ${table}
    WHERE ts >= ${boundTime(from)} AND ts <= ${boundTime(to)}
      AND ${isIn(column(first), rows.map((row) => Reflect.get(row, first) as string))}`);

  const seen = new Set(stored.map((row) => table.identityOf(row)));
  return rows.filter((row) => seen.size < seen.add(table.identityOf(row)).size);
}
