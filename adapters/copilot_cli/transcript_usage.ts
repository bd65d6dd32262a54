/** The lines that report model calls. */
import * as v from "valibot";
import type { CallEvent, Event } from "../../perception/events.ts";
import { amount, amountOrZero, id, maybe, maybeText } from "../common/fields.ts";
import { stepOf } from "../common/line_events.ts";
import { type NestedCounts, unnest } from "../common/token_counts.ts";
import { failureScope, responseKey, sessionIdOf } from "./ids.ts";
import type { Line, ModelTotal } from "./transcript_line.ts";

/** A total of more calls than this is not believed. */
const MAX_CALLS_IN_TOTAL = 100_000;

const Usage = v.object({
  inputTokens: amountOrZero,
  outputTokens: amountOrZero,
  cacheReadTokens: amountOrZero,
  cacheWriteTokens: amountOrZero,
  reasoningTokens: maybe(amount),
  model: maybeText,
  providerType: maybeText,
  duration: maybe(amount),
  timeToFirstTokenMs: maybe(amount),
  maxPromptTokens: maybe(amount),
  apiCallId: maybe(id),
  accounting: maybe(v.object({ sourceSessionId: id })),
});
type Usage = v.InferOutput<typeof Usage>;

const Compaction = v.object({ trigger: maybeText, success: maybe(v.boolean()), compactionTokensUsed: maybe(Usage) });
const Failure = v.object({ errorType: maybeText, message: v.string(), statusCode: maybe(amount) });
const Shutdown = v.object({
  modelMetrics: maybe(v.record(
    v.string(),
    maybe(v.object({ requests: v.object({ count: v.pipe(amount, v.maxValue(MAX_CALLS_IN_TOTAL)) }), usage: Usage })),
  )),
});

export function readUsageRecord(data: unknown, line: Line): Event[] {
  const { usage } = v.parse(v.object({ usage: Usage }), data);
  const { apiCallId, accounting, outputTokens } = usage;
  line.state.hasRecords = true;
  // For a subagent's call, the source is not the session.
  const madeBy = line.inherited && line.where.agentId === undefined && accounting?.sourceSessionId;
  const sessionId = madeBy ? sessionIdOf(madeBy) : line.where.sessionId;
  const aliasId = apiCallId && responseKey(sessionId, apiCallId, outputTokens);
  return [{ ...usedBy(line, usage), sessionId, aliasId }];
}

/** The call that writes the summary has no usage record, no span and no share in the totals. */
export function readCompaction(data: unknown, line: Line): Event[] {
  const { trigger, success, compactionTokensUsed: usage } = v.parse(Compaction, data);
  const used = usage && usage.inputTokens + usage.outputTokens > 0;
  return [
    ...success === false ? [] : stepOf(line, "PostCompact", { trigger }),
    ...used ? [{ ...usedBy(line, usage), purpose: "compaction" }] : [],
  ];
}

export function readError(data: unknown, line: Line): Event[] {
  const { errorType = "", message, statusCode } = v.parse(Failure, data);
  if (statusCode === undefined && !/^(query|rate_limit|quota|context_limit)$/.test(errorType)) return [];
  // Spans tell of each attempt, and this line only of the last.
  const scope = failureScope(line.where.sessionId);
  return [{ ...callOf(line), error: [statusCode, message].join(" ").trim() || "error", scope, standIn: 1 }];
}

/** Older versions tell their usage only at exit, as running totals by model. */
export function readShutdown(data: unknown, line: Line): Event[] {
  const { state } = line;
  const totals = new Map(state.totals);
  const metrics = state.hasRecords ? {} : v.parse(Shutdown, data).modelMetrics ?? {};
  const calls = Object.entries(metrics).flatMap(([model, metric]) => {
    if (!metric) return [];
    const total = {
      ...nested(metric.usage),
      reasoning: metric.usage.reasoningTokens ?? 0,
      calls: metric.requests.count,
    };
    const before = totals.get(model);
    totals.set(model, total);
    return spread(line, model, total, before && before.input <= total.input ? before : undefined);
  });
  state.totals = [...totals];
  return [...calls, ...stepOf(line, "SessionEnd")];
}

/** What a total gained, in equal parts, so that no call looks long enough for a higher rate. Spans are exact. */
function spread(line: Line, model: string, total: ModelTotal, before?: ModelTotal): CallEvent[] {
  const gain = (key: keyof ModelTotal): number => Math.max(0, total[key] - (before?.[key] ?? 0));
  const length = gain("calls");
  const usage = unnest({
    input: gain("input"),
    cacheRead: gain("cacheRead"),
    cacheWrite: gain("cacheWrite"),
    output: gain("output"),
    reasoning: gain("reasoning"),
  });
  return Array.from({ length }, (_, index) => ({
    ...callOf(line),
    ...Object.fromEntries(Object.entries(usage).map(([key, sum]) => [key, Math.floor((sum + index) / length)])),
    callId: `${line.uuid}:${model}:${index}`,
    model,
    purpose: "session total",
    scope: line.where.sessionId,
    standIn: 1,
  }));
}

function usedBy(line: Line, usage: Usage): CallEvent {
  const { model = line.state.model, providerType: provider, duration: durationMs } = usage;
  const facts = { model, provider, durationMs, ttftMs: usage.timeToFirstTokenMs, contextWindow: usage.maxPromptTokens };
  return { ...callOf(line), ...facts, ...unnest({ ...nested(usage), reasoning: usage.reasoningTokens }) };
}

/** A fork's copy keeps the line's id. */
function callOf({ where, uuid, inherited, state: { model, gitBranch } }: Line): CallEvent {
  return { kind: "call", ...where, origin: inherited ? "copy" : "transcript", callId: uuid, model, gitBranch };
}

function nested(usage: Usage): Omit<Required<NestedCounts>, "reasoning"> {
  const { inputTokens: input, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite, outputTokens: output } = usage;
  return { input, cacheRead, cacheWrite, output };
}
