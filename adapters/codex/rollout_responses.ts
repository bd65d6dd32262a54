/** The `response_item` lines: the conversation as the model saw it. */
import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { isInjectedContext } from "../common/authorship.ts";
import { asText, fromJson, textOf } from "../common/content.ts";
import { id, maybe, maybeText } from "../common/fields.ts";
import {
  answerOf,
  promptOf,
  takeOpenTool,
  toolOf,
  toolResultOf,
  toolStartOf,
  withOpenTool,
  withOutput,
} from "../common/line_events.ts";
import { type Line, named, type Reader } from "./rollout_line.ts";
import { CARRIERS, describeCall, qualifiedName, readResult } from "./tools.ts";

const BOOKKEEPING =
  /^(additional_tools|ghost_snapshot|(context_)?compaction\w*|tool_search_\w+|image_generation_call)$/;

const Item = v.object({
  type: v.string(),
  id: maybe(id),
  role: maybeText,
  content: v.optional(v.unknown()),
  summary: v.optional(v.unknown()),
  internal_chat_message_metadata_passthrough: maybe(v.object({ content_item_kinds: v.array(v.string()) })),
});

const Call = v.object({
  call_id: id,
  name: v.optional(v.string(), "local_shell"),
  namespace: maybeText,
  arguments: v.optional(v.unknown()),
  input: v.optional(v.unknown()),
  action: v.optional(v.unknown()),
});

const Output = v.object({ call_id: id, output: v.unknown() });
const Poll = v.object({ session_id: v.union([v.string(), v.number()]) });
const WebSearch = v.object({ id: maybe(id), action: v.optional(v.unknown()) });

const READERS = new Map<string, Reader>([
  ["message", readMessage],
  ["agent_message", readMessage],
  ["reasoning", readMessage],
  ["function_call", readCall],
  ["custom_tool_call", readCall],
  ["local_shell_call", readCall],
  ["function_call_output", readOutput],
  ["custom_tool_call_output", readOutput],
  ["web_search_call", readWebSearch],
]);

export function readResponseItem(payload: unknown, line: Line): Event[] | undefined {
  const { type } = v.parse(Item, payload);
  return READERS.get(type)?.(payload, line) ?? (BOOKKEEPING.test(type) ? [] : undefined);
}

/** The event that repeats a prompt. In older versions only this tells a prompt from Codex's own text. */
export function readPromptEvent(payload: unknown, line: Line): Event[] {
  const { message } = v.parse(v.object({ message: v.string() }), payload);
  const repeated = line.state.prompted;
  line.state.prompted = false;
  return repeated ? [] : promptOf(named(line, "user", message), message, line.where.agentId === undefined);
}

function readMessage(payload: unknown, line: Line): Event[] {
  const item = v.parse(Item, payload);
  const { state, where } = line;
  const content = textOf(item.content) || textOf(item.summary);
  const block = named(line, item.id ?? item.role, content);
  // What tma1 injected, and what agents tell each other, have no other line.
  if (item.type === "agent_message" || (item.role === "developer" && isInjectedContext(content))) {
    return promptOf(block, content, false);
  }
  if (item.role === "assistant" || item.type === "reasoning") {
    state.startsAtParentsTotal = false;
    const messageType = item.type === "reasoning" ? "thinking" : "assistant";
    return state.paginated ? [] : answerOf(block, 0, { messageType, content, model: state.model });
  }
  if (item.role !== "user" || state.paginated) return [];
  if (content.startsWith("<hook_prompt")) return promptOf(block, content, false);
  if (!item.internal_chat_message_metadata_passthrough?.content_item_kinds.includes("user.text")) return [];
  state.prompted = true;
  return promptOf(block, content, where.agentId === undefined);
}

function readCall(payload: unknown, line: Line): Event[] {
  const { call_id: toolUseId, name, namespace, arguments: json, input = fromJson(json), action } = v.parse(
    Call,
    payload,
  );
  const { state } = line;
  const toolName = qualifiedName(name, namespace);
  const polls = toolName === "write_stdin" && v.is(Poll, input) ? String(input.session_id) : undefined;
  state.openTools = withOpenTool(state.openTools, toolUseId, { toolName, polls });
  state.startsAtParentsTotal = false;
  if (CARRIERS.has(toolName) || (state.paginated && line.inherited)) return [];
  const call = { toolUseId, ...describeCall(toolName, input ?? action, state.cwd) };
  return toolStartOf(named(line, "call", toolUseId), 0, call, input ?? action);
}

function readOutput(payload: unknown, line: Line): Event[] {
  const { call_id: toolUseId, output: content } = v.parse(Output, payload);
  const { state } = line;
  const { toolName, ended, polls } = takeOpenTool(state.openTools, toolUseId) ?? {};
  if (ended || (state.paginated && line.inherited)) return [];
  const { end, output, processId } = readResult(textOf(content) || asText(content));
  const block = named(line, "result", toolUseId);
  if (toolName === undefined || !CARRIERS.has(toolName)) {
    if (processId !== undefined) state.running = withOpenTool(state.running, processId, toolUseId);
    return toolResultOf(block, 0, { toolName, toolUseId, ...end }, output);
  }

  // In a paginated rollout each carried call has its own item, except one that could not start.
  const couldNotStart = end.outcome === "failed" || end.outcome === "denied";
  if (state.paginated && (!couldNotStart || polls !== undefined)) return [];
  const polled = polls !== undefined && end.exitCode !== undefined ? takeOpenTool(state.running, polls) : undefined;
  return [
    ...output === "" ? [] : toolResultOf(block, 0, { toolName }, output).map(asAside),
    ...polled === undefined ? [] : toolOf(block, withOutput({ toolUseId: polled, ...end }, output)),
  ];
}

/** Text worth finding again that is not the result of a tool call of its own. */
function asAside(event: Event): Event {
  return event.kind === "message" ? { ...event, messageType: "user" } : event;
}

/** The provider runs a search itself, so one line tells its start and its end. */
function readWebSearch(payload: unknown, line: Line): Event[] {
  const { id, action } = v.parse(WebSearch, payload);
  const block = named(line, "search", id ?? asText(action));
  const call = { toolUseId: id ?? block.uuid, ...describeCall("web_search", action), outcome: "ok" as const };
  return toolStartOf(block, 0, call, action);
}
