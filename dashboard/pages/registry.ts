import { cost } from "./cost/page.ts";
import { overview } from "./overview/page.ts";
import type { Page } from "./page.ts";
import { performance } from "./performance/page.ts";
import { setup } from "./setup/page.ts";

/** The navigation's groups, each in its order. The first page is the home page. */
export const PAGE_GROUPS: Record<"usage" | "explore" | "review" | "system", readonly Page[]> = {
  usage: [overview, cost, performance],
  explore: [],
  review: [],
  system: [setup],
};

export const PAGES: readonly Page[] = Object.values(PAGE_GROUPS).flat();
