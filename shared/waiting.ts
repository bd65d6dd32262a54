import { setTimeout as sleep } from "node:timers/promises";

/** Sleeps, but no longer than until `signal` aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** Stops waiting for `work` after `ms`, and then fails with what `late` gives. The work itself goes on. */
export function inTime<Result>(work: PromiseLike<Result>, ms: number, late: () => Error): Promise<Result> {
  const { promise: timeout, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(late()), ms);
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
