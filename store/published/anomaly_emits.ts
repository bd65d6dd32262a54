import { sql } from "../sql.ts";
import { sentFindings } from "../tables.ts";

export const anomalyEmits = sql`
  SELECT ts, kind, severity, session_id, "channel", evidence, suggestion, related_files,
    min(ts) OVER (PARTITION BY session_id, kind, subject) AS first_emitted_at, agent_source, subject
  FROM ${sentFindings}`;
