/** The two ways in which a report stops counting although no other shares its id. */
import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { callReports, otlpSpans } from "../tables.ts";
import { type Report, totalTokens } from "./merge.ts";

/** The stand-ins among `reports` for whose calls a better report is stored. */
export async function coveredStandIns(reader: Reader, reports: readonly Report[]): Promise<Report[]> {
  const standIns = reports.filter(({ standIn, scope }) => standIn && scope !== undefined);
  if (standIns.length === 0) return [];
  const covered = await reader.query<{ reportId: string }>(sql`
    SELECT DISTINCT s.report_id
    FROM ${callReports} s JOIN ${callReports} better ON better."scope" = s."scope"
    WHERE ${isIn(sql`s.report_id`, standIns.map(({ reportId }) => reportId))}
      AND coalesce(better.stand_in, 0) < s.stand_in
      AND better.ts >= coalesce(s.covers_from, better.ts) AND better.ts <= coalesce(s.covers_to, better.ts)`);
  const ids = new Set(covered.map(({ reportId }) => reportId));
  return standIns.filter(({ reportId }) => ids.has(reportId));
}

/** The reports whose tokens a span above or below their own also reports. `reports` holds all those of each trace in it. */
export async function repeatingSpans(reader: Reader, reports: readonly Report[]): Promise<Report[]> {
  const traces = Map.groupBy(reports.filter(({ traceId }) => traceId), ({ traceId }) => traceId!);
  const crowded = [...traces].filter(([, reports]) => reports.length > 1);
  if (crowded.length === 0) return [];
  // A call that a tool makes is no part of the call that asked for the tool, even where their spans nest.
  const links = await reader.query<Link & { traceId: string }>(sql`
    SELECT DISTINCT trace_id, span_id, parent_span_id FROM ${otlpSpans}
    WHERE parent_span_id IS NOT NULL AND span_name NOT LIKE 'execute_tool%' AND span_name <> 'ai.toolCall'
      AND ${isIn(sql`trace_id`, crowded.map(([traceId]) => traceId))}`);
  const linksOf = Map.groupBy(links, ({ traceId }) => traceId);
  return crowded.flatMap(([traceId, reports]) => repeatsInTree(reports, linksOf.get(traceId) ?? []));
}

interface Link {
  spanId: string;
  parentSpanId: string;
}

/** Works from the leaves up, handing each span the reports below it that still stand. */
function repeatsInTree(reports: Report[], links: Link[]): Report[] {
  const own = Map.groupBy(reports, ({ spanId }) => spanId!);
  const parents = new Map(links.map(({ spanId, parentSpanId }) => [spanId, parentSpanId]));
  const children = Map.groupBy(parents.keys(), (spanId) => parents.get(spanId)!);
  const topDown = [...children.keys()].filter((spanId) => !parents.has(spanId));
  for (const spanId of topDown) for (const child of children.get(spanId) ?? []) topDown.push(child);

  const standing = new Map<string, Report[]>();
  return topDown.reverse().flatMap((spanId) => {
    const above = own.get(spanId) ?? [];
    const below = (children.get(spanId) ?? []).flatMap((child) => standing.get(child)!);
    const repeats = new Set(above.length === 0 || below.length === 0 ? [] : repeatsOf(above, below));
    standing.set(spanId, [...above, ...below].filter((report) => !repeats.has(report)));
    return [...repeats];
  });
}

/** The outer span gives way, unless it knows tokens that the inner ones do not: any at all, or which were cached. */
function repeatsOf(above: Report[], below: Report[]): Report[] {
  const [outer, inner] = [above[0]!, below[0]!];
  if (totalTokens(outer) >= 0 && below.every((report) => totalTokens(report) < 0)) {
    return below.filter(({ error }) => error === undefined);
  }
  const sameCall = below.length === 1 && totalTokens(outer) === totalTokens(inner);
  return sameCall && (outer.inputTokens ?? 0) < (inner.inputTokens ?? 0) ? below : above;
}
