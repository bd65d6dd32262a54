import { effect, signal } from "@preact/signals";
import { MINUTE } from "./period.ts";
import { refreshInterval } from "./preferences.ts";
import { route } from "./route.ts";

/** When the data on screen was asked for. Everything loads again when it moves. */
export const now = signal(Date.now());

export function refresh(): void {
  now.value = Date.now();
}

function refreshIfSeen(): void {
  if (!document.hidden && refreshInterval.value > 0) refresh();
}

// A period ends with the minute of `now`, so a view opened in a later one would leave out what is newest.
route.subscribe(() => {
  if (Math.floor(Date.now() / MINUTE) > Math.floor(now.peek() / MINUTE)) refresh();
});
document.addEventListener("visibilitychange", refreshIfSeen);
effect(() => {
  if (refreshInterval.value === 0) return;
  const timer = setInterval(refreshIfSeen, refreshInterval.value * 1000);
  return () => clearInterval(timer);
});
