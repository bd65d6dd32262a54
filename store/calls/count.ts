import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { rewriteRows } from "../merge_rows.ts";
import { dropEmptySessions } from "../sessions.ts";
import { join, type Sql, sql } from "../sql.ts";
import { column } from "../table.ts";
import { callReports, countedCalls } from "../tables.ts";
import { type Call, groupByCall, idsOf, mergeReports, type Report } from "./merge.ts";
import { coveredStandIns, repeatingSpans } from "./withdrawals.ts";

export type Pricer = (call: Call) => Call;

/**
 * Stores new reports and derives again every call that they, or new spans of `traceIds`, can affect.
 *
 * @returns those calls as they now stand.
 */
export async function countCalls(
  writer: Writer,
  fresh: readonly Report[],
  traceIds: readonly string[],
  price: Pricer,
): Promise<Call[]> {
  if (fresh.length === 0 && traceIds.length === 0) return [];
  const stored = await relatedReports(writer, fresh, traceIds);
  const added = new Map(fresh.filter(({ reportId }) => !stored.has(reportId)).map((row) => [row.reportId, row]));
  await writer.append(callReports, [...added.values()]);

  const reports = [...stored.values(), ...added.values()];
  const withdrawn = new Set([...await coveredStandIns(writer, reports), ...await repeatingSpans(writer, reports)]);
  const calls = [...Map.groupBy(reports, ({ agentSource }) => agentSource).values()]
    .flatMap((ofAgent) => groupByCall(ofAgent.filter((report) => !withdrawn.has(report))))
    .map((ofCall) => price(mergeReports(ofCall)));

  // A call is named by one of its reports, so only a stored report can have a stored call.
  const before = stored.size === 0 ? [] : await writer.query<Call>(
    sql`SELECT * FROM ${countedCalls} WHERE ${countedCalls.withKeysOf([...stored.values()])}`,
  );
  await rewriteRows(writer, countedCalls, before, calls);
  const inUse = new Set(calls.map(({ sessionId }) => sessionId));
  await dropEmptySessions(writer, before.map(({ sessionId }) => sessionId).filter((id) => !inUse.has(id)));
  return calls;
}

/** The stored reports that share an id or a trace with `fresh`, at any remove, and the stand-ins that it may cover. */
async function relatedReports(
  writer: Writer,
  fresh: readonly Report[],
  traceIds: readonly string[],
): Promise<Map<string, Report>> {
  const related = new Map<string, Report>();
  const asked = new Set<string>();
  const unasked = (ids: readonly string[]): string[] => ids.filter((id) => asked.size < asked.add(id).size);
  const tracesOf = (reports: readonly Report[]): string[] => reports.flatMap(({ traceId }) => traceId ?? []);

  let ids = unasked(fresh.flatMap(idsOf));
  let traces = unasked([...traceIds, ...tracesOf(fresh)]);
  let standIns = coverableBy(fresh);
  while (ids.length > 0 || traces.length > 0) {
    const conditions = [...standIns];
    for (const [field, values] of [["callId", ids], ["aliasId", ids], ["traceId", traces]] as const) {
      const held = await writer.perhapsHeld(callReports, field, values);
      if (held.length > 0) conditions.push(isIn(column(field), held));
    }
    if (conditions.length === 0) break;
    // Joined by OR, the conditions would read every column of every report.
    const selects = conditions.map((condition) => sql`SELECT * FROM ${callReports} WHERE ${condition}`);
    const found = await writer.query<Report>(join(selects, " UNION ALL "));
    for (const report of found) related.set(report.reportId, report);
    ids = unasked(found.flatMap(idsOf));
    traces = unasked(tracesOf(found));
    standIns = [];
  }
  return related;
}

function coverableBy(reports: readonly Report[]): Sql[] {
  const scoped = reports.filter(({ scope }) => scope !== undefined);
  if (scoped.length === 0) return [];
  const earliest = new Date(scoped.reduce((time, { ts }) => Math.min(time, ts), Infinity));
  const latest = new Date(scoped.reduce((time, { ts }) => Math.max(time, ts), 0));
  return [sql`(
    stand_in > 0 AND ${isIn(sql`"scope"`, scoped.map(({ scope }) => scope!))}
    AND (covers_to IS NULL OR covers_to >= ${earliest}) AND (covers_from IS NULL OR covers_from <= ${latest}))`];
}
