/** What a span says of a model call, in each dialect. */
import * as v from "valibot";
import type { CallEvent, InSession } from "../../perception/events.ts";
import type { Span } from "../../shared/telemetry.ts";
import { amount, id } from "../common/fields.ts";
import { pick, pickText, spanCall, spanCounts } from "../common/genai_span.ts";
import { type NestedCounts, unnest } from "../common/token_counts.ts";

const OPERATIONS = new Set(["chat", "text_completion", "completion", "generate_content", "embeddings", "embedding"]);

/** Whether the span is one request to a model, as against an agent or a step that holds some. */
export function isModelCall({ name, attributes }: Span): boolean {
  const kind = attributes["openinference.span.kind"];
  if (kind === "LLM" || kind === "EMBEDDING" || /^ai\.\w+\.do(Generate|Stream|Embed)$/.test(name)) return true;
  const operation = pickText(attributes, "gen_ai.operation.name", "llm.request.type");
  return operation === undefined ? attributes["gen_ai.request.model"] !== undefined : OPERATIONS.has(operation);
}

/** Any other span with usage counts too, until a span below it turns out to report the same tokens. */
export function callOf(span: Span, where: InSession): CallEvent[] {
  const { attributes, traceId, spanId } = span;
  const single = isModelCall(span);
  const usage = unnest(single ? countsOf(span) : spanCounts(attributes));
  if (!single && usage.outputTokens === undefined) return [];

  const call = spanCall(span);
  const provider = call.provider ?? pickText(attributes, "llm.provider", "llm.system", "ai.model.provider");
  const responseId = single ? pick(attributes, id, "gen_ai.response.id") : undefined;
  return [{
    ...call,
    ...where,
    ...usage,
    // Two instrumentations may trace one request side by side. Local model servers reuse response ids.
    aliasId: responseId && [traceId, responseId, usage.outputTokens].join(":"),
    model: call.model ?? pickText(attributes, "llm.model_name", "embedding.model_name", "ai.model.id"),
    provider: provider?.replace(/\.(chat|responses|messages|completion|embedding)$/, ""),
    serviceTier: pickText(attributes, "openai.response.service_tier", "gen_ai.openai.response.service_tier"),
    cacheCreation1hTokens: pick(attributes, amount, "anthropic.usage.cache_creation.ephemeral_1h_input_tokens"),
    ttftMs: call.ttftMs ?? pick(attributes, amount, "ai.response.msToFirstChunk"),
    purpose: single ? undefined : "agent total",
    traceId,
    spanId,
  }];
}

function countsOf(span: Span): NestedCounts {
  const count = (...keys: string[]): number | undefined => pick(span.attributes, amount, ...keys);
  const {
    input = count("llm.token_count.prompt", "ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
    output = count("llm.token_count.completion", "ai.usage.outputTokens", "ai.usage.completionTokens"),
    cacheRead = count(
      "llm.token_count.prompt_details.cache_read",
      "ai.usage.inputTokenDetails.cacheReadTokens",
      "ai.usage.cachedInputTokens",
    ) ?? 0,
    cacheWrite = count("llm.token_count.prompt_details.cache_write", "ai.usage.inputTokenDetails.cacheWriteTokens") ??
      0,
    reasoning = count("llm.token_count.completion_details.reasoning", "ai.usage.reasoningTokens"),
  } = spanCounts(span.attributes);
  const cached = cacheRead + cacheWrite;
  const apart = input !== undefined && (input < cached || leavesCacheOut(span));
  return { input: apart ? input + cached : input, output, cacheRead, cacheWrite, reasoning };
}

/** These pass on Anthropic's own input figure, under the name that elsewhere includes the cache. */
function leavesCacheOut({ emitter, attributes }: Span): boolean {
  if (emitter.scopeName === "@traceloop/instrumentation-anthropic") return true;
  const beforeVercel6 = attributes["ai.usage.inputTokenDetails.noCacheTokens"] === undefined;
  return beforeVercel6 && v.is(v.pipe(v.string(), v.includes("anthropic")), attributes["ai.model.provider"]);
}
