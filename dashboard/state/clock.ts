import { effect, signal } from "@preact/signals";
import { refreshInterval } from "./preferences.ts";

/** When the data on screen was asked for. Everything loads again when it moves. */
export const now = signal(Date.now());

export function refresh(): void {
  now.value = Date.now();
}

function refreshIfSeen(): void {
  if (!document.hidden && refreshInterval.value > 0) refresh();
}

document.addEventListener("visibilitychange", refreshIfSeen);
effect(() => {
  if (refreshInterval.value === 0) return;
  const timer = setInterval(refreshIfSeen, refreshInterval.value * 1000);
  return () => clearInterval(timer);
});
