import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { countedCalls } from "../tables.ts";
import { callsMatching, type Filter } from "./filter.ts";
import { periodColumns } from "./periods.ts";

/** The calls in each of the week's hours, from Monday at midnight. @throws {UserError} for an unknown zone. */
export async function weekPattern(reader: Reader, filter: Filter, timeZone: string): Promise<number[]> {
  const rows = await reader.query<{ localStart: number; calls: number }>(sql`
    SELECT local_start, count(*) AS calls FROM (
      SELECT ${periodColumns("hour", sql`c.ts`, timeZone).local_start!} AS local_start
      FROM ${countedCalls} c WHERE "error" IS NULL AND ${callsMatching(filter, "c")}
    ) hours GROUP BY local_start`);
  const hours = new Array<number>(7 * 24).fill(0);
  for (const { localStart, calls } of rows) {
    const start = new Date(localStart);
    hours[(start.getUTCDay() + 6) % 7 * 24 + start.getUTCHours()]! += calls;
  }
  return hours;
}
