import { join } from "node:path";
import * as v from "valibot";
import type { InSession, ToolEvent } from "../../perception/events.ts";
import { RecentMap } from "../../shared/recent_map.ts";
import type { Hook, HookRequest } from "../adapter.ts";
import { isInjectedContext } from "../common/authorship.ts";
import { fromJson } from "../common/content.ts";
import { id, maybe, maybeText } from "../common/fields.ts";
import { blockReply, commonHook, HookPayload } from "../common/hook.ts";
import { type ToolFacts, withOutput } from "../common/line_events.ts";
import { sessionIdOf } from "./ids.ts";
import { sessionsDir } from "./paths.ts";
import { describeCall, describeError, describeResult } from "./tools.ts";

const MAX_SUBAGENTS = 1000;
/** The other events differ from our names only in their first letter. */
const RENAMED = new Map([["userPromptSubmitted", "UserPromptSubmit"], ["agentStop", "Stop"]]);

const Payload = v.looseObject({
  sessionId: id,
  agentId: maybe(id),
  parentAgentId: maybe(id),
  agentType: maybeText,
  transcriptPath: maybeText,
  source: maybeText,
  response: maybeText,
  toolName: maybeText,
  toolArgs: v.optional(v.unknown()),
  toolInput: v.optional(v.unknown()),
  toolResult: maybe(v.object({ resultType: maybeText, textResultForLlm: v.optional(v.string(), "") })),
});
type Payload = v.InferOutput<typeof Payload>;

/** A subagent's hooks name only its parent, which may be a subagent too. */
const rootOfSubagent = new RecentMap<string, string>(MAX_SUBAGENTS);

export function parseHook({ payload: body, event, receivedAt: ts, env }: HookRequest): Hook {
  const own = v.parse(Payload, body);
  const name = v.parse(v.pipe(v.string("Expected the event's name"), id), event);
  const rootId = rootOf(own);
  const where: InSession = { ts, agentSource: "copilot_cli", sessionId: sessionIdOf(rootId), agentId: own.agentId };
  const payload = translate(own, name, own.transcriptPath ?? join(sessionsDir(env), rootId, "events.jsonl"));

  const facts = toolFacts(payload, own);
  const tool: ToolEvent | undefined = facts && { kind: "tool", ...where, origin: "hook", ...facts };
  // The reason of a blocked stop comes back as a prompt, as does a subagent's task.
  const automatic = payload.prompt !== undefined && (own.agentId !== undefined || isInjectedContext(payload.prompt));
  const { events, transcriptPath, opening } = commonHook(payload, { where, tool, automatic });
  const silent = automatic || (own.agentId !== undefined && opening?.channel === "stop_block");
  return {
    events: events.map((one) => one.kind === "activity" ? { ...one, matchId: tool?.matchId } : one),
    transcriptPath,
    opening: silent ? undefined : opening,
    reply: (advice) => blockReply(advice) ?? JSON.stringify({ additionalContext: advice.text }),
  };
}

function rootOf({ sessionId, agentId, parentAgentId = sessionId }: Payload): string {
  const rootId = rootOfSubagent.get(parentAgentId) ?? parentAgentId;
  if (agentId !== undefined && agentId !== rootId) rootOfSubagent.set(agentId, rootId);
  return rootId;
}

/** The payload under the names that the other agents use. */
function translate(own: Payload, event: string, transcriptPath: string): HookPayload {
  const { sessionId, agentId, agentType, toolName, toolArgs, toolInput, toolResult, response, ...rest } = own;
  const { transcriptPath: _, source, ...others } = rest;
  return v.parse(HookPayload, {
    ...others,
    hook_event_name: RENAMED.get(event) ?? event[0]!.toUpperCase() + event.slice(1),
    session_id: sessionId,
    transcript_path: transcriptPath,
    agent_id: agentId,
    agent_type: agentType,
    source: source === "new" ? "startup" : source,
    last_assistant_message: response,
    tool_name: toolName,
    tool_input: fromJson(toolArgs) ?? toolInput,
    tool_response: toolResult?.textResultForLlm,
  });
}

function toolFacts({ hook_event_name: event, cwd, error = "" }: HookPayload, own: Payload): ToolFacts | undefined {
  if (own.toolName === undefined) return undefined;
  const call = describeCall(own.toolName, own.toolArgs, cwd);
  const { resultType = "success", textResultForLlm: text = "" } = own.toolResult ?? {};
  switch (event) {
    case "PreToolUse":
      return call;
    case "PostToolUseFailure":
      return withOutput({ ...call, ...describeError(own.toolName, error) }, error);
    case "PostToolUse": {
      if (resultType !== "success") {
        return withOutput({ ...call, ...describeError(own.toolName, text, resultType) }, text);
      }
      const { end, output } = describeResult(own.toolName, text);
      return withOutput({ ...call, ...end }, output);
    }
  }
}
