import type { CallEvent } from "../../perception/events.ts";
import { nanosToMillis, type Span, type Telemetry } from "../../shared/telemetry.ts";
import { amount, id } from "../common/fields.ts";
import { pick, pickText, spanCall, spanCounts } from "../common/genai_span.ts";
import { type CallUsage, unnest } from "../common/token_counts.ts";
import { scopeOf } from "./messages.ts";

/** An entry is written at about the time that its span ends. */
const CLOCK_SLACK_MS = 1000;

/** A request's span stands in for the transcript's entry, and a turn's span for both. */
export function readTelemetry({ spans }: Pick<Telemetry, "spans">): CallEvent[] {
  return spans.flatMap((span) => {
    if (span.name === "openclaw.model.usage") {
      return { ...standIn(span), ...turnUsage(span), standIn: 2, purpose: "turn total" };
    }
    if (span.name !== "openclaw.model.call" && !span.name.startsWith("chat ")) return [];
    const call = { ...standIn(span), ...unnest(spanCounts(span.attributes)), standIn: 1 };
    if (call.outputTokens !== undefined) return call;
    // With no usage of its own, a failure must not take the place of the turn's.
    return call.error === undefined ? [] : { ...call, standIn: 2 };
  });
}

function standIn(span: Span): CallEvent {
  const { attributes } = span;
  const call = spanCall(span);
  const model = pickText(attributes, "openclaw.model") ?? call.model;
  const ownId = pick(attributes, id, "openclaw.sessionId") ?? span.traceId;
  return {
    ...call,
    agentSource: "openclaw",
    sessionId: `oc:${pick(attributes, id, "openclaw.agent") ?? "main"}:${ownId}`,
    model,
    ttftMs: pick(attributes, amount, "openclaw.model_call.time_to_first_byte_ms"),
    scope: scopeOf(model),
    coversFrom: nanosToMillis(span.start) - CLOCK_SLACK_MS,
    coversTo: call.ts + CLOCK_SLACK_MS,
  };
}

function turnUsage({ attributes }: Span): CallUsage {
  const count = (name: string): number | undefined => pick(attributes, amount, `openclaw.tokens.${name}`);
  if (count("input") === undefined) return unnest(spanCounts(attributes));
  return {
    inputTokens: count("input"),
    cacheReadTokens: count("cache_read") ?? 0,
    cacheCreationTokens: count("cache_write") ?? 0,
    outputTokens: count("output") ?? 0,
  };
}
