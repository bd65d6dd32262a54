import type { AgentSource, Channel, Finding } from "../../../perception/events.ts";
import type { Reader } from "../../engine.ts";
import { allOf, sql } from "../../sql.ts";
import { sentFindings } from "../../tables.ts";
import { type Filter, rowsMatching } from "../filter.ts";

/** One sending of one finding. */
export interface Anomaly extends Omit<Finding, "subject"> {
  ts: number;
  agentSource: AgentSource;
  sessionId: string;
  agentId?: string;
  channel: Channel;
}

export interface AnomalyTotals {
  total: number;
  high: number;
  medium: number;
  sessions: number;
}

/** What agents were warned of, newest first. */
export async function anomalies(reader: Reader, filter: Filter, limit: number, severity?: string): Promise<Anomaly[]> {
  const where = allOf(rowsMatching(filter, "f"), severity && sql`severity = ${severity}`);
  const rows = await reader.query<Omit<Anomaly, "relatedFiles"> & { relatedFiles: string }>(sql`
    SELECT ts, agent_source, session_id, agent_id, channel, kind, severity, evidence, suggestion, related_files
    FROM ${sentFindings} f WHERE ${where} ORDER BY ts DESC, kind LIMIT ${limit}`);
  return rows.map((row) => ({ ...row, relatedFiles: JSON.parse(row.relatedFiles) }));
}

export async function anomalyTotals(reader: Reader, filter: Filter): Promise<AnomalyTotals> {
  const [totals] = await reader.query<AnomalyTotals>(sql`
    SELECT count(*) AS total, count(CASE WHEN severity = 'high' THEN 1 END) AS high,
      count(CASE WHEN severity = 'medium' THEN 1 END) AS medium, count(DISTINCT session_id) AS sessions
    FROM ${sentFindings} f WHERE ${rowsMatching(filter, "f")}`);
  return totals!;
}
