import type { CallEvent, TokenCounts } from "../../perception/events.ts";

export type CallUsage = Pick<CallEvent, keyof TokenCounts | "reasoningTokens" | "cacheCreation1hTokens">;

/** Counts as most APIs give them: `input` includes both kinds of cache, and `output` includes `reasoning`. */
export interface NestedCounts {
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  output?: number;
  reasoning?: number;
}

/** The same tokens in disjoint buckets. With neither input nor output, they are all unknown. */
export function unnest({ input, cacheRead = 0, cacheWrite = 0, output, reasoning }: NestedCounts): CallUsage {
  if (input === undefined && output === undefined) return {};
  return {
    inputTokens: Math.max(0, (input ?? 0) - cacheRead - cacheWrite),
    cacheReadTokens: cacheRead,
    cacheCreationTokens: cacheWrite,
    outputTokens: output ?? 0,
    reasoningTokens: reasoning,
  };
}
