import { epochMs } from "../dialect.ts";
import { join, type Sql, sql } from "../sql.ts";

/** The first list rules out whole row groups, and the second single rows before their text is unpacked. */
export function atTimes(times: readonly number[]): Sql {
  return sql`ts IN (${join(times.map((ts) => sql`${new Date(ts)}`))})
    AND ${epochMs(sql`ts`)} IN (${join(times.map((ts) => sql`${ts}`))})`;
}
