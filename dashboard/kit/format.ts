/** Numbers and times as the user's language writes them. What is unknown is a dash, never a zero. */
import { now } from "../state/clock.ts";
import { DAY, HOUR, MINUTE } from "../state/period.ts";
import { locale } from "../state/preferences.ts";

export const UNKNOWN = "–";

export type Format = (value: number | undefined) => string;

/** Making a formatter takes a hundred times longer than using one. */
function perLocale<Formatter>(make: (locale: string) => Formatter): () => Formatter {
  const made: Record<string, Formatter> = {};
  return () => made[locale()] ??= make(locale());
}

function numbers(options: Intl.NumberFormatOptions): Format {
  const formatter = perLocale((locale) => new Intl.NumberFormat(locale, options));
  return (value) => Number.isFinite(value) ? formatter().format(value!) : UNKNOWN;
}

function times(options: Intl.DateTimeFormatOptions): Format {
  const formatter = perLocale((locale) => new Intl.DateTimeFormat(locale, { hourCycle: "h23", ...options }));
  return (time) => time === undefined || Number.isNaN(+new Date(time)) ? UNKNOWN : formatter().format(time);
}

/** 12,345 */
export const count = numbers({ maximumFractionDigits: 0 });
/** 12.3K */
export const compact = numbers({ notation: "compact", maximumSignificantDigits: 3 });

const tenths = numbers({ style: "percent", maximumFractionDigits: 1 });

/** 4.2%, from a share of 1. What would round to nothing is <0.1%. */
export function percent(share: number | undefined): string {
  return share && share > 0 && share < 0.0005 ? `<${tenths(0.001)}` : tenths(share);
}

const dollars = { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" } as const;
const cents = numbers(dollars);
const fractionOfCent = numbers({ ...dollars, maximumSignificantDigits: 2 });

/** $1,234.56, or $0.0042 for what would round to nothing. */
export function cost(usd: number | undefined): string {
  return (usd && Math.abs(usd) < 0.01 ? fractionOfCent : cents)(usd);
}

/** $1.2K, for an axis. */
export const compactCost = numbers({ ...dollars, notation: "compact", maximumSignificantDigits: 3 });

const digits = numbers({ maximumSignificantDigits: 3 });

/** 840 ms, 12.3 s, 4m 5s, 2h 10m, 3d 4h */
export function duration(ms: number | undefined): string {
  if (ms === undefined || !Number.isFinite(ms)) return UNKNOWN;
  if (ms < 999.5) return `${(ms < 1 ? digits : count)(ms)} ms`;
  if (ms < 59_950) return `${digits(ms / 1000)} s`;
  if (ms < HOUR - 500) return inTwoUnits(ms / 1000, 60, "m", "s");
  return ms < DAY - 30_000 ? inTwoUnits(ms / MINUTE, 60, "h", "m") : inTwoUnits(ms / HOUR, 24, "d", "h");
}

function inTwoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const rest = Math.round(amount) % perLarge;
  return `${Math.floor(Math.round(amount) / perLarge)}${large}${rest ? ` ${rest}${small}` : ""}`;
}

/** 1.2 MB */
export function bytes(size: number | undefined): string {
  if (size === undefined) return UNKNOWN;
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, size)) / 3));
  return `${digits(size / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** Jan 4 */
export const day = times({ month: "short", day: "numeric" });
/** Mon */
export const weekday = times({ weekday: "short" });
/** 14:05 */
export const clock = times({ hour: "2-digit", minute: "2-digit" });
/** Jan 4, 14:05 */
export const dayAndClock = times({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
/** Jan 4, 2027, 14:05:09 */
export const fullTime = times({ dateStyle: "medium", timeStyle: "medium" });

const relative = perLocale((locale) => new Intl.RelativeTimeFormat(locale, { style: "narrow", numeric: "auto" }));

/** 5m ago, or in 2h. Beyond a day it is the date. */
export function ago(time: number | undefined): string {
  if (time === undefined) return UNKNOWN;
  const ahead = time - Math.max(now.value, Date.now());
  if (Math.abs(ahead) >= DAY) return dayAndClock(time);
  if (Math.abs(ahead) >= HOUR) return relative().format(Math.trunc(ahead / HOUR), "hour");
  return Math.abs(ahead) < MINUTE
    ? relative().format(0, "second")
    : relative().format(Math.trunc(ahead / MINUTE), "minute");
}
