import { anomalies } from "./anomalies/page.ts";
import { cost } from "./cost/page.ts";
import { metrics } from "./metrics/page.ts";
import { overview } from "./overview/page.ts";
import type { Page } from "./page.ts";
import { performance } from "./performance/page.ts";
import { prompts } from "./prompts/page.ts";
import { security } from "./security/page.ts";
import { sessions } from "./sessions/page.ts";
import { settings } from "./settings/page.ts";
import { setup } from "./setup/page.ts";
import { sql } from "./sql/page.ts";
import { traces } from "./traces/page.ts";

/** The navigation's groups, each in its order. The first page is the home page. */
export const PAGE_GROUPS: Record<"usage" | "explore" | "review" | "system", readonly Page[]> = {
  usage: [overview, cost, performance],
  explore: [sessions, traces, metrics, sql],
  review: [anomalies, prompts, security],
  system: [setup, settings],
};

export const PAGES: readonly Page[] = Object.values(PAGE_GROUPS).flat();
