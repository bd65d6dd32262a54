import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { quotaReadings } from "../tables.ts";
import { type Filter, rowsMatching } from "./filter.ts";
import { latest } from "./latest.ts";
import { usage } from "./usage.ts";
import type { Usage } from "./usage_sums.ts";

const HOUR_MS = 60 * 60_000;

export interface Pace {
  lastHour: Usage;
  quotas: Quota[];
}

export interface Quota {
  agentSource: string;
  limitName: string;
  readAt: number;
  usedPercent: number;
  windowMinutes?: number;
  resetsAt?: number;
}

/** The usage of the hour up to `now`, and the latest reading of each rate limit. The filter's period is ignored. */
export async function pace(reader: Reader, filter: Filter, now: number): Promise<Pace> {
  // A limit belongs to the account, whichever project or model used it up.
  const { agentSource, host } = filter;
  const [{ totals }, quotas] = await Promise.all([
    usage(reader, { ...filter, since: now - HOUR_MS, until: now + 1 }),
    reader.query<Quota>(sql`
      SELECT agent_source, limit_name, max(ts) AS read_at,
        ${latest(sql`used_percent`)}, ${latest(sql`window_minutes`)}, ${latest(sql`resets_at`)}
      FROM ${quotaReadings} q WHERE ${rowsMatching({ agentSource, host }, "q")}
      GROUP BY agent_source, limit_name ORDER BY agent_source, limit_name`),
  ]);
  return { lastHour: totals, quotas };
}
