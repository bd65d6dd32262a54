/** Calendar periods in a time zone. The engines' own zone support differs, so they are only given offsets. */
import { UserError } from "../../shared/errors.ts";
import { join, raw, type Sql, sql } from "../sql.ts";

export const PERIODS = ["hour", "day", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

/** A zone's changes are followed from before there were model calls until a year from now. */
const FIRST_CHANGE = Date.UTC(2018, 0);
const YEAR_MS = 366 * 24 * 60 * 60_000;

/** What `periodColumns` gives: the period's start on the local clock, read as UTC, and for an hour its offset. */
export interface PeriodColumns {
  localStart: number;
  offsetMinutes?: number;
}

/** The columns that tell which period `time` lies in. @throws {UserError} for an unknown zone. */
export function periodColumns(period: Period, time: Sql, timeZone: string): Record<string, Sql> {
  const offsets = offsetsOf(timeZone);
  const byOffset = (value: (minutes: number) => Sql): Sql => {
    const changes = offsets.slice(1).reverse()
      .map(({ from, minutes }) => sql`WHEN ${time} >= ${new Date(from)} THEN ${value(minutes)}`);
    const first = value(offsets[0]!.minutes);
    return changes.length === 0 ? first : sql`CASE ${join(changes, " ")} ELSE ${first} END`;
  };
  const localTime = byOffset((minutes) => sql`${time} + INTERVAL ${raw(`'${minutes} minutes'`)}`);
  const start = { local_start: sql`date_trunc(${raw(`'${period}'`)}, ${localTime})` };
  // When clocks go back, two hours have the same local start.
  return period === "hour" ? { ...start, offset_minutes: byOffset((minutes) => raw(String(minutes))) } : start;
}

export function describePeriod(
  period: Period,
  { localStart, offsetMinutes = 0 }: PeriodColumns,
  timeZone: string,
): { period: string; periodStart: number } {
  const local = new Date(localStart).toISOString();
  if (period === "hour") {
    const offset = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
    const name = `${local.slice(0, 16)}${offsetMinutes < 0 ? "-" : "+"}${offset}`;
    return { period: name, periodStart: localStart - offsetMinutes * 60_000 };
  }
  const [date] = local.split("T") as [string];
  const periodStart = Temporal.PlainDate.from(date).toZonedDateTime(timeZone).epochMilliseconds;
  return { period: period === "month" ? date.slice(0, -3) : date, periodStart };
}

/** Oldest first. */
function offsetsOf(timeZone: string): { from: number; minutes: number }[] {
  let at: Temporal.ZonedDateTime | null;
  try {
    at = Temporal.Instant.fromEpochMilliseconds(FIRST_CHANGE).toZonedDateTimeISO(timeZone);
  } catch {
    throw new UserError(`There is no time zone "${timeZone}". Give an IANA name, such as Europe/Paris.`);
  }
  const offsets = [];
  for (; at && at.epochMilliseconds < Date.now() + YEAR_MS; at = at.getTimeZoneTransition("next")) {
    offsets.push({ from: at.epochMilliseconds, minutes: Math.round(at.offsetNanoseconds / 60e9) });
  }
  return offsets;
}
