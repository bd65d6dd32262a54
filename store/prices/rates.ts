import type { Call } from "../calls/merge.ts";

/** In USD per million tokens. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWrite1h: number;
  output: number;
  reasoning: number;
  /** In USD. */
  perCall: number;
}

/** What decides the rates of a call. */
export interface Purchase extends Pick<Call, "ts" | "provider" | "serviceTier"> {
  model: string;
  /** With the cached tokens. A long context changes the rates of the whole call. */
  allInput: number;
}

export function costAt(rates: Rates, call: Call): Required<Pick<Call, "costUsd" | "cacheSavedUsd">> {
  const { inputTokens = 0, cacheReadTokens = 0, cacheCreationTokens = 0, outputTokens = 0 } = call;
  const { cacheCreation1hTokens = 0, reasoningTokens = 0 } = call;
  const cached = cacheReadTokens * rates.cacheRead + cacheCreation1hTokens * rates.cacheWrite1h +
    (cacheCreationTokens - cacheCreation1hTokens) * rates.cacheWrite;
  const output = reasoningTokens * rates.reasoning + (outputTokens - reasoningTokens) * rates.output;
  return {
    costUsd: (inputTokens * rates.input + cached + output) / 1e6 + rates.perCall,
    cacheSavedUsd: ((cacheReadTokens + cacheCreationTokens) * rates.input - cached) / 1e6,
  };
}
