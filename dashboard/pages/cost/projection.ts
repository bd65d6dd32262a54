import { DAY, startOfDay } from "../../state/period.ts";

type Known = Partial<Record<"today" | "month" | "perDay" | "monthEnd", number>>;

const PACE_DAYS = 7;

/** The times at which spending must be cut to project it: the starts of today, this month and the last week. */
export function projectionEdges(now: number): number[] {
  return [...new Set([startOfDay(now - 1), monthStart(now - 1, 0), now - PACE_DAYS * DAY, now])].sort((a, b) => a - b);
}

/**
 * @param spentSince the cost from one of `projectionEdges` until now.
 * @param earliest when recording began. The days before it were not free, so they do not lower the pace.
 */
export function project(now: number, earliest: number, spentSince: (edge: number) => number | undefined): Known {
  const days = Math.min(PACE_DAYS, Math.max(1, (now - earliest) / DAY));
  const [month, week] = [spentSince(monthStart(now - 1, 0)), spentSince(now - PACE_DAYS * DAY)];
  const perDay = week && week / days;
  const monthEnd = month === undefined || perDay === undefined
    ? undefined
    : month + perDay * (monthStart(now - 1, 1) - now) / DAY;
  return { today: spentSince(startOfDay(now - 1)), month, perDay, monthEnd };
}

function monthStart(time: number, monthsAhead: number): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth() + monthsAhead).getTime();
}
