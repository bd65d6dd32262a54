/** Periods and their buckets, in the browser's time zone. */

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const RANGES = ["15m", "30m", "1h", "6h", "24h", "7d", "30d", "60d", "all"] as const;
export type Range = (typeof RANGES)[number];

/** From `since`, up to but not including `until`. */
export interface Period {
  since: number;
  until: number;
}

const STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY];
const MOST_BUCKETS = 92;

/** False for times that were mistyped. */
export function isPeriod({ since, until }: Period): boolean {
  return since >= Date.UTC(1971, 0) && until > since && until < Date.UTC(2200, 0);
}

/** A range of days is whole calendar days, today included. `all` starts on the day of `earliest`. */
export function periodOf(range: Range, now: number, earliest = now): Period {
  const until = (Math.floor(now / MINUTE) + 1) * MINUTE;
  const count = parseInt(range);
  if (range === "all") return { since: startOfDay(Math.min(earliest, now)), until };
  if (range.endsWith("d")) return { since: addDays(startOfDay(now), 1 - count), until };
  return { since: until - count * (range.endsWith("h") ? HOUR : MINUTE), until };
}

/** The period of the same length before it. Whole days move by whole days, so that a part of today meets its like. */
export function periodBefore({ since, until }: Period): Period {
  if (since !== startOfDay(since) || until - since < DAY) return { since: 2 * since - until, until: since };
  const days = Math.round((startOfDay(until - 1) - since) / DAY) + 1;
  return { since: addDays(since, -days), until: addDays(until, -days) };
}

/** Where a chart's buckets begin, then where the last one ends. They lie on the local clock's round times. */
export function bucketEdges({ since, until }: Period): number[] {
  const length = until - since;
  const step = STEPS.find((step) => length / step <= MOST_BUCKETS) ?? Math.ceil(length / MOST_BUCKETS / DAY) * DAY;
  const edges = [startOfDay(since)];
  for (let edge = edges[0]!; edge < until;) {
    edge = after(edge, step);
    if (edge <= since) edges[0] = edge;
    else edges.push(edge);
  }
  return edges;
}

export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function startOfDay(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}

export function addDays(time: number, days: number): number {
  const date = new Date(time);
  return date.setDate(date.getDate() + days);
}

/** A step of hours or days keeps to the clock when daylight saving time begins or ends. */
function after(time: number, step: number): number {
  if (step >= DAY) return startOfDay(addDays(time, step / DAY));
  if (step <= HOUR) return time + step;
  const [date, hours] = [new Date(time), step / HOUR];
  return date.setHours((Math.floor(date.getHours() / hours) + 1) * hours);
}
