/** A message of a conversation, from any of the shapes that SDKs give it. */
import * as v from "valibot";
import { asText, fromJson } from "../common/content.ts";
import { id, maybe, maybeText } from "../common/fields.ts";

export type Part =
  | { type: "text" | "thinking"; content: string }
  | { type: "tool_use"; toolUseId: string; toolName?: string; input: unknown }
  | { type: "tool_result"; toolUseId: string; toolName?: string; content: string; failed: boolean };

export interface Turn {
  role?: string;
  parts: Part[];
}

const anything = v.optional(v.unknown());

/** A part in the shape of OpenTelemetry, Vercel, OpenAI or Anthropic. */
const AnyPart = maybe(v.object({
  type: maybeText,
  text: maybeText,
  content: anything,
  id: maybe(id),
  call_id: maybe(id),
  toolCallId: maybe(id),
  tool_use_id: maybe(id),
  name: maybeText,
  toolName: maybeText,
  function: maybe(v.object({ name: maybeText, arguments: anything })),
  arguments: anything,
  args: anything,
  input: anything,
  response: anything,
  result: anything,
  output: maybe(v.object({ type: v.string(), value: v.unknown() })),
}));
type AnyPart = v.InferOutput<typeof AnyPart>;

const AnyTurn = v.fallback(
  v.object({
    role: maybeText,
    parts: maybe(v.array(AnyPart)),
    content: maybe(v.union([v.string(), v.array(AnyPart)])),
    tool_calls: maybe(v.array(AnyPart)),
    tool_call_id: maybe(id),
  }),
  {},
);

/** The messages in a list, or in JSON text of one. */
export function turnsOf(messages: unknown): Turn[] {
  const list = fromJson(messages);
  return Array.isArray(list) ? list.map(turnOf) : [];
}

function turnOf(message: unknown): Turn {
  const { role, content = [], parts = content, tool_calls = [], tool_call_id: id } = v.parse(AnyTurn, message);
  const own: AnyPart[] = id !== undefined
    ? [{ type: "tool_result", id, content: parts.length > 0 ? parts : "" }]
    : typeof parts === "string"
    ? [{ type: "text", text: parts }]
    : parts;
  return { role, parts: [...own, ...tool_calls.map((call) => ({ ...call, type: "tool_call" }))].flatMap(partOf) };
}

function partOf(part: AnyPart = {}): Part[] {
  const { type = "text", function: called } = part;
  if (/^(text|reasoning|thinking)$/.test(type)) {
    const content = part.text ?? asText(part.content);
    return content === "" ? [] : [{ type: type === "text" ? "text" : "thinking", content }];
  }
  const toolUseId = part.call_id ?? part.toolCallId ?? part.tool_use_id ?? part.id;
  const toolName = called?.name ?? part.toolName ?? part.name;
  if (toolUseId === undefined) return [];
  if (/^tool[-_](call|use)$/.test(type)) {
    const input = fromJson(called?.arguments ?? part.arguments ?? part.input ?? part.args);
    return [{ type: "tool_use", toolUseId, toolName, input }];
  }
  if (!/^tool[-_](call_response|result)$/.test(type)) return [];
  const content = asText(part.response ?? part.result ?? part.output?.value ?? part.content);
  return [{ type: "tool_result", toolUseId, toolName, content, failed: !!part.output?.type.startsWith("error") }];
}
