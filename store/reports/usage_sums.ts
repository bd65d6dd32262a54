import type { TokenCounts } from "../../perception/events.ts";
import { sql } from "../sql.ts";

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

/** The aggregates over counted calls that give `UsageSums`. */
export const usageSums = sql`
  count(*) - count("error") AS calls, count("error") AS failed_calls, count(DISTINCT session_id) AS sessions,
  coalesce(sum(input_tokens), 0) AS input_tokens, coalesce(sum(cache_read_tokens), 0) AS cache_read_tokens,
  coalesce(sum(cache_creation_tokens), 0) AS cache_creation_tokens, coalesce(sum(output_tokens), 0) AS output_tokens,
  coalesce(sum(reasoning_tokens), 0) AS reasoning_tokens, count(*) - count(cost_usd) AS unpriced_calls,
  sum(cost_usd) AS cost_usd, sum(cache_saved_usd) AS cache_saved_usd`;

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
