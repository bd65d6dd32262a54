import { setTimeout as sleep } from "node:timers/promises";

export const WAIT_SECONDS = 30;

/** @returns false if the time ran out. */
export async function waitUntil(check: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + WAIT_SECONDS * 1000;
  while (!await check()) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}
