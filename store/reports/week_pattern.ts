import { epochMs } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { countedCalls } from "../tables.ts";
import { callsMatching, type Filter } from "./filter.ts";
import { periodColumns } from "./periods.ts";

/** Every zone's hours begin on one, so the zone need not be applied to each call. */
const QUARTER_HOUR = sql`${epochMs(sql`ts`)} - ${epochMs(sql`ts`)} % 900000`;

/** The calls in each of the week's hours, from Monday at midnight. @throws {UserError} for an unknown zone. */
export async function weekPattern(reader: Reader, filter: Filter, timeZone: string): Promise<number[]> {
  const rows = await reader.query<{ localStart: number; calls: number }>(sql`
    SELECT ${periodColumns("hour", sql`first_at`, timeZone).local_start!} AS local_start, sum(n) AS calls FROM (
      SELECT min(ts) AS first_at, count(*) AS n
      FROM ${countedCalls} c WHERE "error" IS NULL AND ${callsMatching(filter, "c")} GROUP BY ${QUARTER_HOUR}
    ) quarters GROUP BY 1`);
  const hours = new Array<number>(7 * 24).fill(0);
  for (const { localStart, calls } of rows) {
    const start = new Date(localStart);
    hours[(start.getUTCDay() + 6) % 7 * 24 + start.getUTCHours()]! += calls;
  }
  return hours;
}
