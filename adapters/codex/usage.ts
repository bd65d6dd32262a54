import * as v from "valibot";
import { amountOrZero } from "../common/fields.ts";
import type { NestedCounts } from "../common/token_counts.ts";

export type Usage = Required<NestedCounts>;

/** Token counts as rollouts and hooks spell them. */
export const Usage = v.pipe(
  v.object({
    input_tokens: amountOrZero,
    cached_input_tokens: amountOrZero,
    cache_write_input_tokens: amountOrZero,
    output_tokens: amountOrZero,
    reasoning_output_tokens: amountOrZero,
  }),
  v.transform((usage): Usage => ({
    input: usage.input_tokens,
    cacheRead: usage.cached_input_tokens,
    cacheWrite: usage.cache_write_input_tokens,
    output: usage.output_tokens,
    reasoning: usage.reasoning_output_tokens,
  })),
);

/** Local model servers reuse response ids, so one names a call only within its thread. */
export function callIdOf(threadId: string, responseId: string): string {
  return `${threadId}:${responseId}`;
}
