/** The two ways in which a report stops counting although no other shares its id. */
import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import { callReports, otlpSpans } from "../tables.ts";
import type { Report } from "./merge.ts";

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

/** The reports whose span has another report's below it. `reports` holds all those of each trace in it. */
export async function enclosingSpans(reader: Reader, reports: readonly Report[]): Promise<Report[]> {
  const traces = Map.groupBy(reports.filter(({ traceId }) => traceId), ({ traceId }) => traceId!);
  const crowded = [...traces].filter(([, reports]) => reports.length > 1);
  if (crowded.length === 0) return [];
  const links = await reader.query<{ traceId: string; spanId: string; parentSpanId: string }>(sql`
    SELECT trace_id, span_id, parent_span_id FROM ${otlpSpans}
    WHERE parent_span_id IS NOT NULL AND ${isIn(sql`trace_id`, crowded.map(([traceId]) => traceId))}`);
  const parents = new Map(links.map((link) => [link.traceId + link.spanId, link.parentSpanId]));

  return crowded.flatMap(([traceId, reports]) => {
    const ancestors = new Set<string | undefined>();
    for (let { spanId } of reports) {
      while ((spanId = parents.get(traceId + spanId)) !== undefined && !ancestors.has(spanId)) ancestors.add(spanId);
    }
    return reports.filter(({ spanId }) => ancestors.has(spanId));
  });
}
