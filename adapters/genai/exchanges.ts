/** Where each dialect keeps what was sent to the model and what came back. */
import * as v from "valibot";
import type { Attributes, LogRecord } from "../../shared/telemetry.ts";
import { fromJson } from "../common/content.ts";
import { pickText } from "../common/genai_span.ts";
import { type Turn, turnsOf } from "./turns.ts";

export interface Exchange {
  input: Turn[];
  output: Turn[];
}

const Body = v.looseObject({ id: v.optional(v.unknown()), message: v.optional(v.looseObject({})) });

export function exchangeIn(attributes: Attributes): Exchange {
  const input = attributes["gen_ai.input.messages"] ?? attributes["ai.prompt.messages"] ??
    flattened(attributes, /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(.+)/);
  const output = attributes["gen_ai.output.messages"] ?? vercelAnswer(attributes) ??
    flattened(attributes, /^(?:llm\.output_messages|gen_ai\.completion)\.(\d+)\.(?:message\.)?(.+)/);
  return { input: turnsOf(input), output: turnsOf(output) };
}

/** A log record holds one message, or all those of one direction. */
export function exchangeLogged(
  { eventName, attributes, body }: Pick<LogRecord, "eventName" | "attributes" | "body">,
): Exchange {
  const name = eventName || pickText(attributes, "event.name");
  const role = /^gen_ai\.(\w+)\.message$/.exec(name ?? "")?.[1];
  const message = role || name === "gen_ai.choice" ? fromJson(body) : undefined;
  if (!v.is(Body, message)) return exchangeIn(attributes);
  if (role === undefined) return { input: [], output: turnsOf([message.message]) };
  return { input: turnsOf([{ ...message, role, tool_call_id: role === "tool" ? message.id : undefined }]), output: [] };
}

function vercelAnswer(attributes: Attributes): unknown[] | undefined {
  const { "ai.response.text": text, "ai.response.object": object, "ai.response.toolCalls": calls } = attributes;
  if ((text ?? object ?? calls) === undefined) return undefined;
  return [{ content: text ?? object, tool_calls: fromJson(calls) }];
}

/** Messages spelled as one attribute for each field, such as `….0.message.tool_calls.1.tool_call.id`. */
function flattened(attributes: Attributes, pattern: RegExp): unknown[] {
  return listed(attributes, pattern).map((fields) => ({
    ...fields,
    parts: fields.content === undefined ? listed(fields, /^contents\.(\d+)\.message_content\.(.+)/) : undefined,
    tool_calls: listed(fields, /^tool_calls\.(\d+)\.(?:tool_call\.)?(?:function\.)?(.+)/),
  }));
}

function listed(attributes: Attributes, pattern: RegExp): Attributes[] {
  const items = new Map<number, Attributes>();
  for (const key in attributes) {
    const [, index, field] = pattern.exec(key) ?? [];
    if (field !== undefined) items.getOrInsert(Number(index), Object.create(null))[field] = attributes[key]!;
  }
  return [...items].sort(([a], [b]) => a - b).map(([, fields]) => fields);
}
