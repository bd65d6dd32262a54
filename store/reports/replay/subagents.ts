import { epochMs, valueAtMax } from "../../dialect.ts";
import type { Reader } from "../../engine.ts";
import { join, sql } from "../../sql.ts";
import { activity, countedCalls, messageBlocks, toolCalls } from "../../tables.ts";
import { LAST_WORDS_MS } from "../live_sessions.ts";
import { LINE_CHARS, type ToolStep, toolSteps } from "./steps.ts";

export interface Subagent {
  agentId: string;
  agentType?: string;
  task?: string;
  startedAt: number;
  lastActivityAt: number;
  stopped: boolean;
  parentId?: string;
  toolUseId?: string;
}

type Announced = Pick<Subagent, "agentId" | "agentType" | "task" | "toolUseId"> & { stoppedAt?: number };

/** The subagents that called a model or a tool, in the order in which they began. */
export async function subagents(reader: Reader, sessionId: string): Promise<Subagent[]> {
  const theirs = sql`session_id = ${sessionId} AND agent_id IS NOT NULL`;
  const deeds = [countedCalls, toolCalls].map((table) => sql`SELECT agent_id, ts FROM ${table} WHERE ${theirs}`);
  const active = await reader.query<Pick<Subagent, "agentId" | "startedAt" | "lastActivityAt">>(sql`
    SELECT agent_id, min(ts) AS started_at, max(ts) AS last_activity_at FROM (${join(deeds, " UNION ALL ")}) deeds
    GROUP BY agent_id ORDER BY agent_id`);
  if (active.length === 0) return [];

  const [announced, asked, delegations] = await Promise.all([
    reader.query<Announced>(sql`
      SELECT agent_id, max(agent_type) AS agent_type, max(tool_use_id) AS tool_use_id,
        max(CASE WHEN event_type = 'SubagentStart' THEN left("message", ${LINE_CHARS}) END) AS task,
        max(CASE WHEN event_type = 'SubagentStop' THEN ts END) AS stopped_at
      FROM ${activity} WHERE ${theirs} AND event_type IN ('SubagentStart', 'SubagentStop') GROUP BY agent_id`),
    reader.query<{ agentId: string; askedAt: number; task: string }>(sql`
      SELECT agent_id, min(ts) AS asked_at, ${valueAtMax(sql`opening`, sql`earliness`)} AS task FROM (
        SELECT agent_id, ts, left(content, ${LINE_CHARS}) AS opening, 0 - ${epochMs(sql`ts`)} AS earliness
        FROM ${messageBlocks} WHERE ${theirs} AND message_type = 'user' AND author <> 'tma1' AND NOT inherited
          AND NOT starts_with(content, '<')
      ) prompts GROUP BY agent_id`),
    toolSteps(reader, sessionId, sql`"action" = 'delegate'`),
  ]);
  const announcedBy = new Map(announced.map((row) => [row.agentId, row]));
  const askedOf = new Map(asked.map((row) => [row.agentId, row]));
  const found = active.map(({ agentId, startedAt, lastActivityAt }): Subagent => {
    const { stoppedAt = 0, ...told } = announcedBy.get(agentId) ?? { agentId };
    const { askedAt = startedAt, task = told.task } = askedOf.get(agentId) ?? {};
    return {
      ...told,
      task,
      startedAt: Math.min(startedAt, askedAt),
      lastActivityAt: Math.max(lastActivityAt, stoppedAt),
      stopped: stoppedAt > lastActivityAt - LAST_WORDS_MS,
    };
  });
  return withParents(found.sort((a, b) => a.startedAt - b.startedAt), delegations);
}

/** Where no source names the call that started a subagent, it is the latest earlier one that started no other. */
function withParents(found: Subagent[], delegations: ToolStep[]): Subagent[] {
  const taken = new Set(found.map(({ toolUseId }) => toolUseId));
  const earlier = new Set<string | undefined>();
  return found.map((subagent) => {
    const free = delegations.filter(({ ts, toolUseId, agentId }) =>
      ts <= subagent.startedAt && !taken.has(toolUseId) && agentId !== subagent.agentId
    );
    const ownIds = [subagent.toolUseId, subagent.agentId];
    const call = delegations.find(({ toolUseId }) => ownIds.includes(toolUseId)) ?? free.at(-1);
    const parentId = earlier.has(call?.agentId) ? call?.agentId : undefined;
    taken.add(call?.toolUseId);
    earlier.add(subagent.agentId);
    return { ...subagent, toolUseId: call?.toolUseId, parentId };
  });
}
