import * as v from "valibot";
import type { Attributes, Span } from "../../shared/telemetry.ts";
import { id } from "../common/fields.ts";
import { pick } from "../common/genai_span.ts";

/** Vercel and OpenLLMetry leave the last part of the name to the app. */
const APP_CHOSEN =
  /^(?:ai\.settings\.context|ai\.telemetry\.metadata|traceloop\.association\.properties)\.(?:conversation|session|thread|chat)[._-]?id$/i;

const Id = v.pipe(v.union([v.string(), v.number()]), v.transform(String), id);

export function conversationIn(attributes: Attributes): string | undefined {
  const chosen = Object.keys(attributes).filter((key) => APP_CHOSEN.test(key)).sort();
  return pick(attributes, Id, "gen_ai.conversation.id", "session.id", ...chosen);
}

/** The conversation that each span names, or else the nearest span above it among `spans`. */
export function conversationsOf(spans: readonly Span[]): Map<Span, string> {
  const children = Map.groupBy(spans, ({ traceId, parentSpanId }) => traceId + parentSpanId);
  const conversations = new Map<Span, string>();
  for (const span of spans) {
    const named = conversationIn(span.attributes);
    if (named !== undefined) conversations.set(span, named);
  }
  // Iterating a map also visits what is added meanwhile.
  for (const [{ traceId, spanId }, conversation] of conversations) {
    for (const child of children.get(traceId + spanId) ?? []) conversations.getOrInsert(child, conversation);
  }
  return conversations;
}
