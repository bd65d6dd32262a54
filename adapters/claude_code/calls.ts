import * as v from "valibot";
import type { CallEvent } from "../../perception/events.ts";
import { amount, amountOrZero, maybe, maybeText } from "../common/fields.ts";

/** The Messages API's `usage`. Its input leaves cache tokens out, as ours does. */
export const Usage = v.pipe(
  v.object({
    input_tokens: amountOrZero,
    cache_read_input_tokens: amountOrZero,
    cache_creation_input_tokens: amountOrZero,
    output_tokens: amountOrZero,
    cache_creation: maybe(v.object({ ephemeral_1h_input_tokens: amount })),
    output_tokens_details: maybe(v.object({ thinking_tokens: amount })),
    service_tier: maybeText,
    speed: maybeText,
  }),
  v.transform((usage): Partial<CallEvent> => ({
    inputTokens: usage.input_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheCreationTokens: usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
    cacheCreation1hTokens: usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
    reasoningTokens: usage.output_tokens_details?.thinking_tokens ?? 0,
    serviceTier: usage.speed === "fast" ? "fast" : usage.service_tier,
  })),
);

export interface CallIds {
  requestId?: string;
  messageId?: string;
  /** Names the record itself, for a call that has neither id. */
  recordId: string;
}

/**
 * A call is known by its request id and its message id, but a gateway may send no request id, and a log record has
 * no message id. Such a record stands in until a report with an id shows the same input in the same session.
 */
export function identifyCall(call: Omit<CallEvent, "callId">, ids: CallIds): CallEvent {
  const { requestId, messageId, recordId } = ids;
  if (requestId) return { ...call, callId: requestId, aliasId: messageId };
  const scope = [call.sessionId, call.inputTokens ?? 0, call.cacheReadTokens ?? 0, call.cacheCreationTokens ?? 0]
    .join();
  const isFirstHand = messageId || call.origin === "transcript" || call.origin === "copy";
  const standIn = isFirstHand ? 0 : call.origin === "log" ? 1 : 2;
  return { ...call, callId: messageId ?? recordId, scope, standIn };
}
