import type { AgentSource, Channel, Finding } from "../../perception/events.ts";
import type { Reader } from "../engine.ts";
import { allOf, sql } from "../sql.ts";
import { sentFindings } from "../tables.ts";

/** One sending of one finding. */
export interface Anomaly extends Omit<Finding, "subject"> {
  ts: number;
  agentSource: AgentSource;
  sessionId: string;
  agentId?: string;
  channel: Channel;
}

export interface AnomalyFilter {
  since: number;
  sessionId?: string;
  severity?: string;
  limit: number;
}

/** What agents were warned of, newest first. */
export async function anomalies(reader: Reader, filter: AnomalyFilter): Promise<Anomaly[]> {
  const { since, sessionId, severity, limit } = filter;
  const where = allOf(
    sql`ts >= ${new Date(since)}`,
    sessionId && sql`session_id = ${sessionId}`,
    severity && sql`severity = ${severity}`,
  );
  const rows = await reader.query<Omit<Anomaly, "relatedFiles"> & { relatedFiles: string }>(sql`
    SELECT ts, agent_source, session_id, agent_id, channel, kind, severity, evidence, suggestion, related_files
    FROM ${sentFindings} WHERE ${where} ORDER BY ts DESC, kind LIMIT ${limit}`);
  return rows.map((row) => ({ ...row, relatedFiles: JSON.parse(row.relatedFiles) }));
}
