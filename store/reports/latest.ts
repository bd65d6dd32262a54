import { valueAtMax } from "../dialect.ts";
import { type Sql, sql } from "../sql.ts";

/** An aggregate: `column` in the group's latest row, under its own name. */
export function latest(column: Sql): Sql {
  return sql`${valueAtMax(column, sql`ts`)} AS ${column}`;
}
