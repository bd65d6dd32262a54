import { byAuthority, compare, filledFrom } from "../merge_rows.ts";
import type { RowOf } from "../table.ts";
import type { callReports, countedCalls } from "../tables.ts";

export type Report = RowOf<typeof callReports>;
export type Call = RowOf<typeof countedCalls>;

/** The ids under which a report's call may be known. */
export function idsOf({ callId, aliasId }: Report): string[] {
  return aliasId === undefined ? [callId] : [callId, aliasId];
}

/** Groups one agent's reports by call: two that share an id, even through a third, describe the same one. */
export function groupByCall(reports: readonly Report[]): Report[][] {
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => {
    const path: string[] = [];
    for (let parent; (parent = parents.get(id)) !== undefined; id = parent) path.push(id);
    for (const step of path) parents.set(step, id);
    return id;
  };
  for (const { callId, aliasId = callId } of reports) {
    const [root, other] = [rootOf(callId), rootOf(aliasId)];
    if (root !== other) parents.set(other, root);
  }
  return [...Map.groupBy(reports, ({ callId }) => rootOf(callId)).values()];
}

/** One call from its reports, in whatever order they come: the fullest usage, and the rest from the best source. */
export function mergeReports(reports: readonly Report[]): Call {
  const ranked = reports.toSorted((a, b) => byAuthority(a, b) || compare(a.reportId, b.reportId));
  const best = ranked[0]!;
  const fullest = ranked.reduce((a, b) => totalTokens(b) > totalTokens(a) ? b : a);
  const agreeing = ranked.filter((report) => totalTokens(report) === totalTokens(fullest));
  const largest = (part: "cacheCreation1hTokens" | "reasoningTokens", whole = 0): number | undefined => {
    const known = agreeing.flatMap((report) => report[part] ?? []);
    return known.length === 0 ? undefined : Math.min(whole, known.reduce((a, b) => Math.max(a, b)));
  };
  const merged = ranked.reduce(filledFrom);
  const answered = ranked.some(({ error, outputTokens }) => error === undefined && outputTokens);

  return {
    ...merged,
    callId: (ranked.find(({ aliasId }) => aliasId !== undefined) ?? best).callId,
    // Where the best source names no subagent, the call was the main thread's.
    agentId: best.origin === "transcript" ? best.agentId : merged.agentId,
    inputTokens: fullest.inputTokens,
    cacheReadTokens: fullest.cacheReadTokens,
    cacheCreationTokens: fullest.cacheCreationTokens,
    outputTokens: fullest.outputTokens,
    cacheCreation1hTokens: largest("cacheCreation1hTokens", fullest.cacheCreationTokens),
    reasoningTokens: largest("reasoningTokens", fullest.outputTokens),
    error: answered ? undefined : merged.error,
  };
}

/** Below zero for a report that knows no usage at all. */
export function totalTokens(
  { inputTokens, cacheReadTokens = 0, cacheCreationTokens = 0, outputTokens }: Report,
): number {
  if (inputTokens === undefined && outputTokens === undefined) return -1;
  return (inputTokens ?? 0) + cacheReadTokens + cacheCreationTokens + (outputTokens ?? 0);
}
