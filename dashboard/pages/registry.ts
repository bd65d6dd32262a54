import { overview } from "./overview/page.ts";
import type { Page } from "./page.ts";

/** The navigation's groups, each in its order. The first page is the home page. */
export const PAGE_GROUPS: Record<"usage" | "explore" | "review" | "system", readonly Page[]> = {
  usage: [overview],
  explore: [],
  review: [],
  system: [],
};

export const PAGES: readonly Page[] = Object.values(PAGE_GROUPS).flat();
