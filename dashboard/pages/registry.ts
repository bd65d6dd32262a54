import { cost } from "./cost/page.ts";
import { metrics } from "./metrics/page.ts";
import { overview } from "./overview/page.ts";
import type { Page } from "./page.ts";
import { performance } from "./performance/page.ts";
import { sessions } from "./sessions/page.ts";
import { setup } from "./setup/page.ts";
import { traces } from "./traces/page.ts";

/** The navigation's groups, each in its order. The first page is the home page. */
export const PAGE_GROUPS: Record<"usage" | "explore" | "review" | "system", readonly Page[]> = {
  usage: [overview, cost, performance],
  explore: [sessions, traces, metrics],
  review: [],
  system: [setup],
};

export const PAGES: readonly Page[] = Object.values(PAGE_GROUPS).flat();
