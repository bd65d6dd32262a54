import type { TokenCounts } from "../../perception/events.ts";
import { join, raw, sql } from "../sql.ts";

export interface UsageSums extends TokenCounts {
  calls: number;
  failedCalls: number;
  sessions: number;
  reasoningTokens: number;
  unpricedCalls: number;
  costUsd?: number;
  cacheSavedUsd?: number;
}

export interface Usage extends UsageSums {
  totalTokens: number;
  cacheHitRate?: number;
}

/** The aggregates over counted calls that can be added up again. */
const ADDENDS = {
  calls: 'count(*) - count("error")',
  failed_calls: 'count("error")',
  input_tokens: "coalesce(sum(input_tokens), 0)",
  cache_read_tokens: "coalesce(sum(cache_read_tokens), 0)",
  cache_creation_tokens: "coalesce(sum(cache_creation_tokens), 0)",
  output_tokens: "coalesce(sum(output_tokens), 0)",
  reasoning_tokens: "coalesce(sum(reasoning_tokens), 0)",
  unpriced_calls: "count(*) - count(cost_usd)",
  cost_usd: "sum(cost_usd)",
  cache_saved_usd: "sum(cache_saved_usd)",
};
const sessionCount = sql`count(DISTINCT session_id) AS sessions`;

/** `UsageSums` in two steps: `sessionSums` over one session's calls gives these columns, for `sumsOfSessionSums`. */
export const SESSION_SUMS = Object.keys(ADDENDS);
export const sessionSums = raw(Object.entries(ADDENDS).map(([name, sum]) => `${sum} AS ${name}`).join(", "));
export const sumsOfSessionSums = join([...SESSION_SUMS.map((name) => raw(`sum(${name}) AS ${name}`)), sessionCount]);

/** The aggregates over counted calls that give `UsageSums`. */
export const usageSums = join([sessionSums, sessionCount]);

export function usageOf(sums: UsageSums): Usage {
  const { calls, failedCalls, sessions, unpricedCalls } = sums;
  const { inputTokens, cacheReadTokens, cacheCreationTokens, outputTokens, reasoningTokens } = sums;
  const allInput = inputTokens + cacheReadTokens + cacheCreationTokens;
  // A failed call is free, which must not make the unpriced calls beside it look free too.
  const unknown = unpricedCalls > 0 && !sums.costUsd;
  return {
    calls,
    failedCalls,
    sessions,
    inputTokens,
    cacheReadTokens,
    cacheCreationTokens,
    outputTokens,
    totalTokens: allInput + outputTokens,
    reasoningTokens,
    costUsd: unknown ? undefined : rounded(sums.costUsd),
    unpricedCalls,
    cacheHitRate: allInput === 0 ? undefined : cacheReadTokens / allInput,
    cacheSavedUsd: unknown ? undefined : rounded(sums.cacheSavedUsd),
  };
}

/** The last digits of a sum depend on the order in which the engine added it up. */
function rounded(usd = 0): number {
  return Math.round(usd * 1e8) / 1e8;
}
