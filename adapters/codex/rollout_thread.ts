/** The lines that say whose rollout this is, and with which settings its turns run. */
import * as v from "valibot";
import type { ActivityType, Event } from "../../perception/events.ts";
import { keyOfRemote } from "../../shared/project/remote.ts";
import { amount, id, maybe, maybeText } from "../common/fields.ts";
import { activityOf, stepOf } from "../common/line_events.ts";
import type { Line, Reader } from "./rollout_line.ts";

const Meta = v.object({
  id,
  session_id: maybe(id),
  forked_from_id: maybe(id),
  source: maybe(v.object({ subagent: v.object({ thread_spawn: v.object({ parent_thread_id: id }) }) })),
  agent_role: maybeText,
  history_mode: maybeText,
  history_base: maybe(v.object({})),
  subagent_history_start_ordinal: maybe(v.number()),
  cwd: maybeText,
  model_provider: maybeText,
  git: maybe(v.object({ branch: maybeText, repository_url: maybeText })),
});

const TurnStart = v.object({ turn_id: maybe(id), model_context_window: maybe(amount) });
const TurnContext = v.object({ turn_id: maybe(id), cwd: maybeText, model: maybeText });
const Settings = v.object({ thread_settings: v.object({ service_tier: maybeText }) });

export function readMeta(payload: unknown, line: Line): Event[] {
  const meta = v.parse(Meta, payload);
  const { state, where: { ts, agentSource } } = line;
  if (state.openedAt !== undefined) {
    // Only the first such line is the thread's own. The others open the history that it copied.
    if (meta.id !== state.threadId) {
      state.lineage = meta.id;
      state.parentId ??= meta.id;
      state.copy ??= { latest: ts };
    }
    return [];
  }

  const spawnedBy = meta.source?.subagent.thread_spawn.parent_thread_id;
  const sessionId = meta.session_id ?? spawnedBy ?? meta.id;
  const { cwd, forked_from_id: forkedFrom, history_base: base } = meta;
  const gitBranch = meta.git?.branch;
  const remoteKey = keyOfRemote(meta.git?.repository_url ?? "");
  Object.assign(state, {
    threadId: meta.id,
    sessionId,
    openedAt: ts,
    paginated: meta.history_mode === "paginated",
    cwd,
    gitBranch,
    provider: meta.model_provider,
    parentId: forkedFrom ?? spawnedBy,
    lineage: forkedFrom ?? meta.id,
    copy: forkedFrom && !base ? { latest: ts, until: meta.subagent_history_start_ordinal } : undefined,
    startsAtParentsTotal: base !== undefined,
  });

  const agentId = sessionId === meta.id ? undefined : meta.id;
  const own = { ...line, where: { ts, agentSource, sessionId, agentId }, uuid: meta.id };
  return [
    {
      kind: "session",
      ts,
      agentSource,
      sessionId,
      cwd,
      remoteKey,
      gitBranch,
      forkedFrom: agentId ? undefined : forkedFrom,
    },
    agentId
      ? { ...activityOf(own, "SubagentStart"), agentType: meta.agent_role ?? "default" }
      : { ...activityOf(own, "SessionStart"), trigger: forkedFrom ? "fork" : "startup" },
  ];
}

export function readTurnStart(payload: unknown, { state }: Line): Event[] {
  const { turn_id, model_context_window = state.contextWindow } = v.parse(TurnStart, payload);
  state.turnId = turn_id;
  state.contextWindow = model_context_window;
  return [];
}

export function readTurnContext(payload: unknown, { state }: Line): Event[] {
  const { turn_id: turnId = state.turnId, cwd = state.cwd, model = state.model } = v.parse(TurnContext, payload);
  Object.assign(state, { turnId, cwd, model });
  return [];
}

export function readSettings(payload: unknown, { state }: Line): Event[] {
  state.serviceTier = v.parse(Settings, payload).thread_settings.service_tier;
  return [];
}

export function readStep(eventType: ActivityType): Reader {
  return (_payload, line) => {
    if (eventType === "SubagentStop" && line.where.agentId === undefined) return [];
    return stepOf({ ...line, uuid: `${line.state.threadId}:${line.where.ts}` }, eventType);
  };
}
