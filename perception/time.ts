export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** How long a failure or an outside change is worth a mention. */
export const RECENT = 30 * MINUTE;

export function ago(ts: number, now: number): string {
  const elapsed = Math.max(0, now - ts);
  if (elapsed < MINUTE) return `${Math.floor(elapsed / SECOND)}s ago`;
  if (elapsed < 2 * HOUR) return `${Math.floor(elapsed / MINUTE)}m ago`;
  return elapsed < 48 * HOUR ? `${Math.floor(elapsed / HOUR)}h ago` : `${Math.floor(elapsed / (24 * HOUR))}d ago`;
}
