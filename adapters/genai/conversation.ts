import type { Event, InSession } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { nanosToMillis, type Span } from "../../shared/telemetry.ts";
import { asText, fromJson } from "../common/content.ts";
import { id } from "../common/fields.ts";
import { pick, pickText, spanError, spanMillis } from "../common/genai_span.ts";
import { answerOf, promptOf, toolResultOf, toolStartOf, type TranscriptLine } from "../common/line_events.ts";
import type { Exchange } from "./exchanges.ts";
import type { Part, Turn } from "./turns.ts";

/** Leaves room between two turns for their parts. */
const POSITIONS_PER_TURN = 1000;

export interface Request {
  /** Its `ts` is when the answer was complete. */
  where: InSession;
  traceId: string;
  startedAt: number;
  model?: string;
}

/** What a request added to its conversation. It repeats the history, so only what follows the last answer is new. */
export function exchangeEvents({ input, output }: Exchange, request: Request): Event[] {
  const sent = input.filter(({ role }) => role !== "system" && role !== "developer");
  const firstNew = sent.findLastIndex(({ role }) => role === "assistant" || role === "model") + 1;
  const turnEvents = ({ parts }: Turn, turn: number): Event[] =>
    parts.flatMap((part, index) => {
      const answered = turn >= sent.length;
      const name = "toolUseId" in part ? part.toolUseId : `${turn}\0${part.content}`;
      const where = answered ? request.where : { ...request.where, ts: request.startedAt };
      const line = lineOf(where, [request.traceId, part.type, name], turn * POSITIONS_PER_TURN + index);
      return partEvents(part, line, answered, request.model);
    });
  return retold([...sent, ...output].flatMap((turn, index) => index < firstNew ? [] : turnEvents(turn, index)));
}

/** A span that runs a tool. It may tell again what the messages around it tell. */
export function toolEvents(span: Span, where: InSession): Event[] {
  const { attributes, traceId } = span;
  const conventional = attributes["gen_ai.operation.name"] === "execute_tool";
  if (!conventional && span.name !== "ai.toolCall" && attributes["openinference.span.kind"] !== "TOOL") return [];
  const toolUseId = pick(attributes, id, "gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id") ??
    (conventional ? span.spanId : undefined);
  if (toolUseId === undefined) return [];

  const call = { toolUseId, toolName: pickText(attributes, "gen_ai.tool.name", "ai.toolCall.name", "tool.name") };
  const input = attributes["gen_ai.tool.call.arguments"] ?? attributes["ai.toolCall.args"] ?? attributes["input.value"];
  const result = attributes["gen_ai.tool.call.result"] ?? attributes["ai.toolCall.result"] ??
    attributes["output.value"];
  const error = spanError(span);
  const end = { ...call, outcome: error === undefined ? "ok" : "failed", durationMs: spanMillis(span) } as const;
  const started = lineOf({ ...where, ts: nanosToMillis(span.start) }, [traceId, "tool_use", toolUseId], 0);
  return retold([
    ...toolStartOf(started, 0, { ...call, action: "other" }, fromJson(input)),
    ...toolResultOf(lineOf(where, [traceId, "tool_result", toolUseId], 1), 0, end, error ?? asText(result)),
  ]);
}

function partEvents(part: Part, line: TranscriptLine, answered: boolean, model?: string): Event[] {
  if (part.type === "tool_use") {
    const { toolUseId, toolName, input } = part;
    return toolStartOf(line, 0, { toolUseId, toolName, action: "other" }, input);
  }
  if (part.type === "tool_result") {
    const { toolUseId, toolName, failed, content } = part;
    return toolResultOf(line, 0, { toolUseId, toolName, outcome: failed ? "failed" : "ok" }, content);
  }
  const messageType = part.type === "text" ? "assistant" : "thinking";
  return answered
    ? answerOf(line, 0, { messageType, content: part.content, model })
    : promptOf(line, part.content, true);
}

function lineOf(where: InSession, name: string[], offset: number): TranscriptLine {
  return { where, uuid: digest(name.join("\0")), offset, inherited: false };
}

function retold(events: Event[]): Event[] {
  return events.map((event) => {
    if (event.kind === "message") return { ...event, retold: true };
    return event.kind === "tool" ? { ...event, origin: "span" } : event;
  });
}
