/** A span in the OpenTelemetry GenAI conventions, which Copilot CLI, OpenClaw and most SDKs follow. */
import * as v from "valibot";
import type { CallEvent } from "../../perception/events.ts";
import { type Attributes, nanosToMillis, type Span } from "../../shared/telemetry.ts";
import { amount } from "./fields.ts";
import type { NestedCounts } from "./token_counts.ts";

const Seconds = v.pipe(
  v.number(),
  v.minValue(0),
  v.maxValue(1e9),
  v.transform((seconds) => Math.round(seconds * 1000)),
);

/** The value of the first of `keys` that has one of the right shape. */
export function pick<Value>(
  attributes: Attributes,
  schema: v.GenericSchema<unknown, Value>,
  ...keys: string[]
): Value | undefined {
  for (const key of keys) {
    const found = attributes[key] !== undefined && v.safeParse(schema, attributes[key]);
    if (found && found.success) return found.output;
  }
}

export function pickText(attributes: Attributes, ...keys: string[]): string | undefined {
  return pick(attributes, v.pipe(v.string(), v.nonEmpty()), ...keys);
}

/** The names have changed between versions of the conventions. */
export function spanCounts(attributes: Attributes): NestedCounts {
  const count = (...names: string[]): number | undefined =>
    pick(attributes, amount, ...names.map((name) => `gen_ai.usage.${name}`));
  return {
    input: count("input_tokens", "prompt_tokens"),
    cacheRead: count("cache_read.input_tokens", "cache_read_input_tokens"),
    cacheWrite: count("cache_creation.input_tokens", "cache_write.input_tokens", "cache_creation_input_tokens"),
    output: count("output_tokens", "completion_tokens"),
    reasoning: count("reasoning.output_tokens", "reasoning_tokens"),
  };
}

/** All that a span says of a call, apart from its usage and whose it is. */
export function spanCall(span: Span): Omit<CallEvent, "agentSource" | "sessionId"> {
  const { attributes } = span;
  const firstChunk = ["gen_ai.response.time_to_first_chunk", "gen_ai.client.operation.time_to_first_chunk"];
  return {
    kind: "call",
    ts: nanosToMillis(span.end),
    origin: "span",
    callId: `${span.traceId}:${span.spanId}`,
    model: pickText(attributes, "gen_ai.response.model", "gen_ai.request.model"),
    provider: pickText(attributes, "gen_ai.provider.name", "gen_ai.system"),
    durationMs: spanMillis(span),
    ttftMs: pick(attributes, Seconds, ...firstChunk),
    error: spanError(span),
  };
}

export function spanMillis({ start, end }: Span): number {
  return Math.max(0, nanosToMillis(end - start));
}

export function spanError({ statusCode, statusMessage, attributes, events }: Span): string | undefined {
  const type = pickText(attributes, "error.type");
  if (statusCode !== "STATUS_CODE_ERROR" && type === undefined) return undefined;
  const thrown = events.find(({ name }) => name === "exception")?.attributes ?? {};
  return statusMessage || (pickText(thrown, "exception.message") ?? type ?? "error");
}
