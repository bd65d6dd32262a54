import { epochMs, percentile } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { type Sql, sql } from "../../sql.ts";
import { activity, toolCalls } from "../../tables.ts";
import { bucketOf } from "../buckets.ts";
import { type Filter, rowsMatching } from "../filter.ts";

type Times = Partial<Record<"p50Ms" | "p95Ms" | "totalMs", number>>;

interface ToolFigures extends Times {
  toolName?: string;
  agentSource?: string;
  bucket?: number;
  calls: number;
  failed: number;
  stopped: number;
}

interface ToolRun {
  ts: number;
  sessionId: string;
  agentSource: string;
  toolName?: string;
  subject?: string;
  error?: string;
  durationMs?: number;
}

export interface ToolPerformance {
  totals: ToolFigures;
  tools: ToolFigures[];
  buckets: ToolFigures[];
  failures: ToolRun[];
  slowest: ToolRun[];
}

export interface PermissionWait extends Times {
  toolName?: string;
  agentSource: string;
  requests: number;
}

const counts = sql`
  count(*) AS calls, count(CASE WHEN outcome = 'failed' THEN 1 END) AS failed,
  count(CASE WHEN outcome IN ('denied', 'interrupted') THEN 1 END) AS stopped`;

function times(ms: Sql): Sql {
  return sql`${percentile(ms, 0.5)} AS p50_ms, ${percentile(ms, 0.95)} AS p95_ms, sum(${ms}) AS total_ms`;
}

/** The agent's own figure, or else the time from the call to its result. A call that was denied never ran. */
const runTime = sql`
  CASE WHEN outcome <> 'denied'
    THEN coalesce(t.duration_ms, nullif(${epochMs(sql`t.ended_at`)} - ${epochMs(sql`t.ts`)}, 0)) END`;

export async function toolPerformance(
  reader: Reader,
  filter: Filter,
  edges: readonly number[],
): Promise<ToolPerformance> {
  const calls = sql`FROM ${toolCalls} t WHERE ${rowsMatching(filter, "t")}`;
  const figures = sql`${counts}, ${times(runTime)} ${calls}`;
  const runs = sql`
    SELECT ts, session_id, agent_source, tool_name, coalesce(command, file_path) AS subject, error_summary AS "error",
      ${runTime} AS duration_ms ${calls}`;
  const bucket = bucketOf(sql`ts`, edges);
  const [[totals], tools, buckets, failures, slowest] = await Promise.all([
    reader.query<ToolFigures>(sql`SELECT ${figures}`),
    reader.query<ToolFigures>(sql`SELECT tool_name, agent_source, ${figures} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`),
    reader.query<ToolFigures>(sql`SELECT ${bucket} AS bucket, ${counts} ${calls} GROUP BY 1 ORDER BY 1`),
    reader.query<ToolRun>(sql`${runs} AND outcome = 'failed' ORDER BY ts DESC, tool_key LIMIT 50`),
    reader.query<ToolRun>(
      sql`${runs} AND ${runTime} > 0 AND coalesce("action", '') <> 'delegate' ORDER BY 7 DESC, ts DESC LIMIT 50`,
    ),
  ]);
  return { totals: totals!, tools, buckets, failures, slowest };
}

/**
 * No hook tells when the user answered, but the tool began to run then: its end, less its own duration.
 * The request carries no id, so it goes with the call of that tool that was open at the time and ran first after it.
 */
export function permissionWaits(reader: Reader, filter: Filter): Promise<PermissionWait[]> {
  const wait = sql`${epochMs(sql`t.ended_at`)} - t.duration_ms - ${epochMs(sql`a.ts`)}`;
  return reader.query(sql`
    SELECT tool_name, agent_source, count(*) AS requests, ${times(sql`ms`)} FROM (
      SELECT a.tool_name, a.agent_source, min(CASE WHEN ${wait} >= 0 THEN ${wait} END) AS ms
      FROM (
        SELECT event_id, ts, session_id, agent_id, agent_source, tool_name FROM ${activity} a
        WHERE event_type = 'PermissionRequest' AND ${rowsMatching(filter, "a")}
      ) a LEFT JOIN ${toolCalls} t
        ON t.session_id = a.session_id AND t.tool_name = a.tool_name AND t.ts <= a.ts AND t.ended_at >= a.ts
        AND coalesce(t.agent_id, '') = coalesce(a.agent_id, '')
      GROUP BY a.session_id, a.event_id, a.tool_name, a.agent_source
    ) waits GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`);
}
