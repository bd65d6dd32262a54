import type { Signal } from "../../perception/events.ts";
import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { allOf, sql } from "../sql.ts";
import { securitySignals, sessions, toolCalls } from "../tables.ts";
import { toolKeyOf } from "../tool_calls.ts";
import { bucketOf } from "./buckets.ts";
import { type Filter, rowsMatching } from "./filter.ts";

interface SignalCount {
  category: string;
  label?: string;
  bucket?: number;
  count: number;
}

export interface ListedSignal extends Signal {
  ts: number;
  agentSource: string;
  sessionId: string;
  project?: string;
  messageId?: string;
  toolUseId?: string;
  toolName?: string;
  outcome?: string;
}

export async function signalCounts(
  reader: Reader,
  filter: Filter,
  edges: readonly number[],
): Promise<Record<"labels" | "buckets", SignalCount[]>> {
  const counted = sql`count(*) AS "count" FROM ${securitySignals} g WHERE ${rowsMatching(filter, "g")} GROUP BY 1, 2`;
  const [labels, buckets] = await Promise.all([
    reader.query<SignalCount>(sql`SELECT category, label, ${counted} ORDER BY 3 DESC, 1, 2`),
    reader.query<SignalCount>(sql`SELECT category, ${bucketOf(sql`ts`, edges)} AS bucket, ${counted} ORDER BY 1, 2`),
  ]);
  return { labels, buckets };
}

/** Newest first, each with how its tool call ended. */
export async function latestSignals(
  reader: Reader,
  filter: Filter,
  limit: number,
  { category, label, severity }: { category?: string; label?: string; severity?: string },
): Promise<ListedSignal[]> {
  const where = allOf(
    rowsMatching(filter, "g"),
    category && sql`g.category = ${category}`,
    label && sql`g.label = ${label}`,
    severity && sql`g.severity = ${severity}`,
  );
  const signals = await reader.query<ListedSignal>(sql`
    SELECT g.ts, g.agent_source, g.session_id, s.project, g.category, g.label, g.severity, g.excerpt, g.message_id,
      g.tool_use_id
    FROM ${securitySignals} g LEFT JOIN ${sessions} s ON s.session_id = g.session_id
    WHERE ${where} ORDER BY g.ts DESC, g.session_id, g.signal_id LIMIT ${limit}`);
  const keyOf = ({ sessionId, toolUseId = "" }: ListedSignal): string => toolKeyOf(sessionId, toolUseId);
  const calls = await reader.query<{ toolKey: string; toolName?: string; outcome?: string }>(
    sql`SELECT tool_key, tool_name, outcome FROM ${toolCalls} WHERE ${isIn(sql`tool_key`, signals.map(keyOf))}`,
  );
  const byKey = new Map(calls.map(({ toolKey, ...call }) => [toolKey, call]));
  return signals.map((signal) => ({ ...signal, ...byKey.get(keyOf(signal)) }));
}
