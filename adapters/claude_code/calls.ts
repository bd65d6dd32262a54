import * as v from "valibot";
import type { CallEvent } from "../../perception/events.ts";
import { amount, amountOrZero, maybe, maybeText } from "../common/fields.ts";

/** Its input leaves cache tokens out, as ours does. */
const Tokens = v.object({
  input_tokens: amountOrZero,
  cache_read_input_tokens: amountOrZero,
  cache_creation_input_tokens: amountOrZero,
  output_tokens: amountOrZero,
  cache_creation: maybe(v.object({ ephemeral_1h_input_tokens: amount })),
  output_tokens_details: maybe(v.object({ thinking_tokens: amount })),
});

/** The purpose of each type of iteration whose tokens are not among the request's own. */
const ASIDES = new Map([["advisor_message", "advisor"], ["compaction", "compaction"]]);

/** The Messages API's `usage`: the request's own, and that of the calls which the API made while it answered. */
export const Usage = v.pipe(
  v.object({
    ...Tokens.entries,
    service_tier: maybeText,
    speed: maybeText,
    iterations: maybe(v.array(v.object({ ...Tokens.entries, type: v.string(), model: maybeText }))),
  }),
  v.transform(({ service_tier, speed, iterations = [], ...tokens }) => {
    const own: Partial<CallEvent> = { ...countsOf(tokens), serviceTier: speed === "fast" ? "fast" : service_tier };
    // Each round reads the whole context again, so their sum is not its size.
    if (iterations.filter(({ type }) => type === "message").length > 1) own.purpose = "request total";
    const asides = iterations.filter(({ type }) => ASIDES.has(type)).map((aside): Partial<CallEvent> => (
      { ...countsOf(aside), ...aside.model && { model: aside.model }, purpose: ASIDES.get(aside.type) }
    ));
    return { own, asides };
  }),
);
export type Usage = v.InferOutput<typeof Usage>;

function countsOf(tokens: v.InferOutput<typeof Tokens>): Partial<CallEvent> {
  return {
    inputTokens: tokens.input_tokens,
    cacheReadTokens: tokens.cache_read_input_tokens,
    cacheCreationTokens: tokens.cache_creation_input_tokens,
    outputTokens: tokens.output_tokens,
    cacheCreation1hTokens: tokens.cache_creation?.ephemeral_1h_input_tokens ?? 0,
    reasoningTokens: tokens.output_tokens_details?.thinking_tokens ?? 0,
  };
}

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
