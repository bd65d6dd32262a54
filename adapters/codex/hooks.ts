import * as v from "valibot";
import type { CallEvent, InSession, ToolEvent } from "../../perception/events.ts";
import type { Environment } from "../../shared/paths.ts";
import type { Hook, HookRequest } from "../adapter.ts";
import { id, maybeText } from "../common/fields.ts";
import { commonHook, HookPayload, resultOf } from "../common/hook.ts";
import { type ToolFacts, withOutput } from "../common/line_events.ts";
import { unnest } from "../common/token_counts.ts";
import { commandEnd } from "./rollout_tail.ts";
import { describeCall } from "./tools.ts";
import { callIdOf, Usage } from "./usage.ts";

const ModelRequest = v.object({ thread_id: id, response_id: id, token_usage: Usage, kind: maybeText });

export async function parseHook({ payload: body, receivedAt: ts, env }: HookRequest): Promise<Hook> {
  const payload = v.parse(HookPayload, body);
  const where: InSession = { ts, agentSource: "codex", sessionId: payload.session_id, agentId: payload.agent_id };
  const facts = await toolFacts(payload, env);
  const tool: ToolEvent | undefined = facts && { kind: "tool", ...where, origin: "hook", ...facts };
  const automatic = payload.prompt !== undefined && where.agentId !== undefined;
  const hook = commonHook(payload, { where, tool, automatic });
  return { ...hook, events: [...hook.events, ...modelCall(payload, where)] };
}

async function toolFacts(payload: HookPayload, env: Environment): Promise<ToolFacts | undefined> {
  const { hook_event_name: event, tool_name: name, tool_use_id: toolUseId, transcript_path: path } = payload;
  if (name === undefined || (event !== "PreToolUse" && event !== "PostToolUse")) return undefined;
  // Rollouts and telemetry have these names.
  const toolName = name === "Bash" ? "exec_command" : name.replace(/^collaboration/, "");
  const call = { toolUseId, ...describeCall(toolName, payload.tool_input, payload.cwd) };
  if (event === "PreToolUse") return call;

  // Other tools fire this hook only if they worked.
  if (name !== "Bash") return withOutput({ ...call, outcome: "ok" }, resultOf(payload) ?? "");
  // The payload has no exit code, and only the last part of the output. An end that is not found stays unknown.
  const ended = path && toolUseId ? await commandEnd(path, toolUseId, env) : undefined;
  return ended ? withOutput({ ...call, ...ended.facts }, ended.output) : call;
}

function modelCall(payload: HookPayload, where: InSession): CallEvent[] {
  const { success, output: request } = v.safeParse(ModelRequest, payload);
  if (!success) return [];
  return [{
    kind: "call",
    ...where,
    origin: "hook",
    callId: callIdOf(request.thread_id, request.response_id),
    model: payload.model,
    purpose: request.kind === "sampling" ? undefined : request.kind?.replace(/.*compaction/, "compaction"),
    scope: request.thread_id,
    ...unnest(request.token_usage),
  }];
}
