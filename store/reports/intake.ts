import type { Reader } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import { activity, callReports, countedCalls, sessions, toolCalls, transcripts } from "../tables.ts";

const NAMED_FILES = 3;

type Channel = "hooks" | "telemetry" | "mcp" | "transcripts" | "sessionStartedAt";

export interface Intake {
  agents: ({ agentSource: string } & Partial<Record<Channel, number>>)[];
  unpricedModels: { model: string; calls: number }[];
  skippedIn: string[];
}

/** When one machine last heard from each agent by each route, and what it could not read or price. */
export async function intake(reader: Reader, host: string): Promise<Intake> {
  const agents = new Map<string, Intake["agents"][number]>();

  async function latest(channel: Channel, table: Table, where: Sql): Promise<void> {
    const rows = await reader.query<{ agentSource: string; ts: number }>(sql`
      SELECT agent_source, max(ts) AS ts FROM ${table} WHERE host = ${host} AND (${where}) GROUP BY agent_source`);
    for (const { agentSource, ts } of rows) agents.getOrInsert(agentSource, { agentSource })[channel] = ts;
  }

  const [unpricedModels, skipped] = await Promise.all([
    reader.query<Intake["unpricedModels"][number]>(sql`
      SELECT model, count(*) AS calls FROM ${countedCalls}
      WHERE cost_usd IS NULL AND model <> '' AND input_tokens IS NOT NULL AND output_tokens IS NOT NULL
      GROUP BY model ORDER BY calls DESC, model`),
    reader.query<{ path: string }>(sql`
      SELECT path FROM ${transcripts} WHERE host = ${host} AND broken_lines + unknown_lines > 0
      ORDER BY broken_lines + unknown_lines DESC, path LIMIT ${NAMED_FILES}`),
    latest("hooks", activity, sql`origin = 'hook'`),
    latest("telemetry", callReports, sql`origin IN ('log', 'span')`),
    // Copilot CLI names a server's tools in the second way.
    latest("mcp", toolCalls, sql`tool_name LIKE 'mcp__tma1__%' OR tool_name LIKE 'tma1-%'`),
    latest("transcripts", callReports, sql`origin = 'transcript'`),
    latest(
      "sessionStartedAt",
      sessions,
      sql`session_id IN (SELECT session_id FROM ${callReports} WHERE origin = 'transcript')`,
    ),
  ]);
  const inOrder = [...agents.keys()].sort().map((agentSource) => agents.get(agentSource)!);
  return { agents: inOrder, unpricedModels, skippedIn: skipped.map(({ path }) => path) };
}
