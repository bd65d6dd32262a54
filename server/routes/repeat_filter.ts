import type { Event } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { RecentMap } from "../../shared/recent_map.ts";

const REPEAT_MS = 1000;

/** One save can fire `FileChanged` several times. The function that this returns tells the repeats. */
export function repeatFilter(): (event: Event) => boolean {
  const lastKept = new RecentMap<string, number>(1000);
  return (event) => {
    if (event.kind !== "activity" || event.eventType !== "FileChanged") return false;
    const file = digest(JSON.stringify([event.sessionId, event.detail?.metadata?.file_path]));
    if (event.ts - (lastKept.get(file) ?? -Infinity) < REPEAT_MS) return true;
    lastKept.set(file, event.ts);
    return false;
  };
}
