import { UserError } from "../../shared/errors.ts";

const AGO = /^(\d{1,5})([hdw])$/;
const DAY = /^\d{4}(-?)\d\d\1\d\d$/;
const MONTH = /^\d{4}-\d\d$/;
const WITH_OFFSET = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i;

/**
 * The span of time that a flag names, up to but not including `end`: a day, a month, or a single moment.
 *
 * @throws {UserError} if it names none.
 */
export function parseTime(flag: string, text: string, now: Temporal.ZonedDateTime): { start: number; end: number } {
  const { timeZoneId } = now;
  const days = (first: Temporal.PlainDate, length: Temporal.DurationLike): { start: number; end: number } => ({
    start: first.toZonedDateTime(timeZoneId).epochMilliseconds,
    end: first.add(length).toZonedDateTime(timeZoneId).epochMilliseconds,
  });
  const moment = ({ epochMilliseconds }: { epochMilliseconds: number }): { start: number; end: number } => ({
    start: epochMilliseconds,
    end: epochMilliseconds,
  });
  const daysAgo = (count: number): Temporal.PlainDate => now.toPlainDate().subtract({ days: count });

  try {
    // Temporal takes quadratic time to refuse some long texts.
    if (text.length > 100) throw new RangeError();
    const [, count, unit] = AGO.exec(text) ?? [];
    if (unit) return moment(now.subtract({ hours: Number(count) * (unit === "h" ? 1 : unit === "d" ? 24 : 168) }));
    if (text === "today" || text === "yesterday") return days(daysAgo(text === "today" ? 0 : 1), { days: 1 });
    if (DAY.test(text)) return days(Temporal.PlainDate.from(text), { days: 1 });
    if (MONTH.test(text)) return days(Temporal.PlainDate.from(`${text}-01`), { months: 1 });
    if (WITH_OFFSET.test(text)) return moment(Temporal.Instant.from(text));
    return moment(Temporal.PlainDateTime.from(text).toZonedDateTime(timeZoneId));
  } catch {
    throw new UserError(
      `--${flag} cannot be "${text}". Give 2026-03-08, 2026-03, 2026-03-08T14:30, today, yesterday, 12h, 7d or 4w.`,
    );
  }
}
