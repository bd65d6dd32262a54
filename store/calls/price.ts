import { calcPrice } from "@pydantic/genai-prices";
import type { Call } from "./merge.ts";

/** The call with its cost, which is left unknown if its model or its usage is. */
export function priceCall(call: Call): Call {
  const { model, inputTokens, cacheReadTokens = 0, cacheCreationTokens = 0, outputTokens } = call;
  if (call.error !== undefined && !inputTokens && !outputTokens) return { ...call, costUsd: 0 };
  if (model === undefined || (inputTokens === undefined && outputTokens === undefined)) return call;

  // The price list's counts nest, where ours are disjoint.
  const usage = {
    input_tokens: (inputTokens ?? 0) + cacheReadTokens + cacheCreationTokens,
    cache_read_tokens: cacheReadTokens,
    cache_write_tokens: cacheCreationTokens,
    cache_write_1h_tokens: call.cacheCreation1hTokens ?? 0,
    output_tokens: outputTokens ?? 0,
  };
  return { ...call, costUsd: calcPrice(usage, model, { timestamp: new Date(call.ts) })?.total_price };
}
