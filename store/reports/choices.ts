import type { Reader } from "../engine.ts";
import { join, sql } from "../sql.ts";
import { buildEvents, countedCalls, otlpLogs, otlpPoints, otlpSpans, sessions } from "../tables.ts";

export interface Choices {
  agents: { agentSource: string; sessions: number; lastSeen: number }[];
  projects: { key: string; name: string }[];
  models: string[];
  hosts: string[];
  earliest?: number;
}

/** What a filter can be set to, each list in the order of its names. */
export async function filterChoices(reader: Reader): Promise<Choices> {
  const [agents, projects, models, hosts, earliest] = await Promise.all([
    reader.query<Choices["agents"][number]>(sql`
      SELECT agent_source, count(*) AS sessions, max(ended_at) AS last_seen
      FROM ${sessions} GROUP BY agent_source ORDER BY agent_source`),
    reader.query<Choices["projects"][number]>(sql`
      SELECT project_key AS "key", min(project) AS "name"
      FROM ${sessions} WHERE project_key IS NOT NULL GROUP BY project_key ORDER BY 2, 1`),
    reader.query<{ model: string }>(sql`SELECT DISTINCT model FROM ${countedCalls} WHERE model <> '' ORDER BY model`),
    reader.query<{ host: string }>(sql`SELECT DISTINCT host FROM ${sessions} ORDER BY host`),
    earliestRecord(reader),
  ]);
  return { agents, projects, models: models.map(({ model }) => model), hosts: hosts.map(({ host }) => host), earliest };
}

async function earliestRecord(reader: Reader): Promise<number | undefined> {
  const firsts = [sessions, buildEvents, otlpSpans, otlpPoints, otlpLogs]
    .map((table) => sql`SELECT CAST(min(ts) AS TIMESTAMP) AS ts FROM ${table}`);
  const [first] = await reader.query<{ ts?: number }>(
    sql`SELECT min(ts) AS ts FROM (${join(firsts, " UNION ALL ")}) AS firsts`,
  );
  return first?.ts;
}
