/** The lines that report model calls and rate limits. */
import * as v from "valibot";
import type { CallEvent, Event, QuotaEvent } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { amount, id, maybe, maybeText } from "../common/fields.ts";
import { unnest } from "../common/token_counts.ts";
import type { Line } from "./rollout_line.ts";
import { callIdOf, Usage } from "./usage.ts";

/** Below the thread's own lines, and below its telemetry. */
const COPY_STAND_IN = 2;

const UsageRecord = v.object({
  response_id: maybe(id),
  thread_id: maybe(id),
  session_id: maybe(id),
  model: maybeText,
  usage: Usage,
});

const Limit = maybe(v.object({
  used_percent: v.pipe(v.number(), v.finite()),
  window_minutes: maybe(amount),
  resets_at: maybe(v.pipe(amount, v.maxValue(2 ** 32))),
  resets_in_seconds: maybe(v.pipe(amount, v.maxValue(2 ** 32))),
}));

const TokenCount = v.object({
  info: v.nullish(v.object({
    total_token_usage: v.nullish(Usage),
    last_token_usage: v.nullish(Usage),
    model_context_window: maybe(amount),
  })),
  rate_limits: maybe(v.object({ limit_id: maybeText, primary: Limit, secondary: Limit })),
});
type TokenCount = v.InferOutput<typeof TokenCount>;

export function readUsageRecord(payload: unknown, line: Line): Event[] {
  const { state, where } = line;
  const record = v.parse(UsageRecord, payload);
  const { thread_id: threadId = state.threadId, session_id: sessionId = where.sessionId } = record;
  state.hasRecords = true;
  return [{
    ...callOf(line, record.usage),
    sessionId,
    agentId: threadId === sessionId ? undefined : threadId,
    origin: threadId === state.threadId ? "transcript" : "copy",
    callId: callIdOf(threadId, record.response_id ?? digest(JSON.stringify(payload))),
    model: record.model ?? state.model,
    scope: threadId,
  }];
}

export function readTokenCount(payload: unknown, line: Line): Event[] {
  const { info, rate_limits } = v.parse(TokenCount, payload);
  line.state.contextWindow = info?.model_context_window ?? line.state.contextWindow;
  return [...info ? callFromTotal(info, line) : [], ...quotas(rate_limits, line)];
}

/** Older versions write only a running total, and repeat it. A call is a change in it. */
function callFromTotal(info: NonNullable<TokenCount["info"]>, line: Line): CallEvent[] {
  const { state } = line;
  const { total_token_usage: total, last_token_usage: last } = info;
  const before = state.total;
  state.total = total ?? before;
  if (state.hasRecords || (total && before && total.input === before.input && total.output === before.output)) {
    return [];
  }
  // The total also holds what a fork's parent used, and some versions start it again on resuming.
  const usage = last ?? (total && growth(before, total));
  if (!usage || usage.input + usage.output === 0 || state.startsAtParentsTotal) return [];

  // A copy has the same id, so that it counts once even where the end of the copy was misjudged.
  const callId = `${state.turnId ?? state.lineage}:${digest(JSON.stringify(total ?? [last, line.where.ts]))}`;
  const call = { ...callOf(line, usage), callId, scope: state.threadId };
  const copied = line.inherited || line.where.ts < (state.openedAt ?? 0);
  if (!copied || state.parentId === undefined) return [call];
  // The parent may know these calls by their response ids, which the copy leaves out.
  const sessionId = call.agentId === undefined ? state.parentId : call.sessionId;
  return [{ ...call, origin: "copy", sessionId, agentId: undefined, scope: state.parentId, standIn: COPY_STAND_IN }];
}

function growth(before: Usage | undefined, total: Usage): Usage {
  if (!before || total.input < before.input) return total;
  const grown = (Object.keys(total) as (keyof Usage)[]).map((key) => [key, Math.max(0, total[key] - before[key])]);
  return Object.fromEntries(grown);
}

function callOf({ where, state }: Line, usage: Usage): Omit<CallEvent, "callId"> {
  const { model, provider, serviceTier, gitBranch, contextWindow } = state;
  const settings = { model, provider, serviceTier, gitBranch, contextWindow };
  return { kind: "call", ...where, origin: "transcript", ...settings, ...unnest(usage) };
}

function quotas(limits: TokenCount["rate_limits"], { where, state, inherited }: Line): QuotaEvent[] {
  const mark = JSON.stringify(limits);
  if (!limits || inherited || mark === state.lastQuotas) return [];
  state.lastQuotas = mark;
  const prefix = limits.limit_id === undefined || limits.limit_id === "codex" ? "" : `${limits.limit_id} `;
  return (["primary", "secondary"] as const).flatMap((name) => {
    if (!limits[name]) return [];
    const { used_percent: usedPercent, window_minutes: windowMinutes, resets_at, resets_in_seconds } = limits[name];
    const resetsAt = resets_at ? resets_at * 1000 : resets_in_seconds && where.ts + resets_in_seconds * 1000;
    return { kind: "quota", ...where, limitName: prefix + name, usedPercent, windowMinutes, resetsAt };
  });
}
