/** How long data is kept, written as `90d` or `forever`. */

const DAY_S = 24 * 60 * 60;
const UNIT_SECONDS = new Map(
  Object.entries({ s: 1, m: 60, h: 3600, d: DAY_S, w: 7 * DAY_S, M: 30 * DAY_S, y: 365 * DAY_S }),
);

/** In ms, or undefined for ever. @throws what the text should have been. */
export function lifetime(text: string): number | undefined {
  if (text.toLowerCase() === "forever") return undefined;
  const [, count, unit = ""] = /^(\d{1,9})(.)$/.exec(text) ?? [];
  const seconds = Number(count) * (UNIT_SECONDS.get(unit) ?? 0);
  if (seconds > 0) return seconds * 1000;
  throw new Error(`forever, or a whole number above 0 and one of ${[...UNIT_SECONDS.keys()].join(", ")}, such as 90d`);
}

/** In days, or else in the largest smaller unit that fits. */
export function lifetimeText(ms: number | undefined): string {
  if (ms === undefined) return "forever";
  const [unit, seconds] = [...UNIT_SECONDS].findLast(([, seconds]) => seconds <= DAY_S && ms % (seconds * 1000) === 0)!;
  return `${ms / 1000 / seconds}${unit}`;
}
