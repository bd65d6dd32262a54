import * as v from "valibot";
import { SessionService, type SessionSummary } from "../../proto/gen/tma1/v1/session_pb.ts";
import { clipText } from "../../shared/clip.ts";
import { clampedNumber, sessionIdArgument } from "../arguments.ts";
import { type Located, locateSession, sessionNote } from "../locate.ts";
import { Effort, effortOf, Head, headOf, maybeNumber, maybeText, texts, timeText } from "../results.ts";
import { type CallContext, defineTool } from "../tool.ts";

export const SessionState = v.object({
  ...Head.entries,
  task: maybeText,
  ...Effort.entries,
  context_tokens: maybeNumber,
  context_window: maybeNumber,
  recent_tools: v.array(v.object({ name: v.string(), count: v.number() })),
  recent_files: texts,
  current_focus: maybeText,
});

export async function storedSummary(
  { ask }: CallContext,
  { sessionId }: Located,
  actionLimit = 0,
): Promise<SessionSummary | undefined> {
  if (!sessionId) return undefined;
  const { candidates } = await ask(SessionService, (client) => client.resolveSession({ id: sessionId }));
  if (candidates[0]?.sessionId !== sessionId) return undefined;
  return ask(SessionService, (client) => client.getSessionSummary({ sessionId, actionLimit, skipTexts: true }));
}

/** The store knows the whole session. Memory knows only what hooks told, but is a moment ahead. */
export function sessionStateOf(
  { session: live }: Located,
  stored?: SessionSummary,
): v.InferOutput<typeof SessionState> | undefined {
  const known = stored?.head ?? live;
  if (!known) return undefined;
  const head = { ...known, lastActivityAt: Math.max(known.lastActivityAt, live?.lastActivityAt ?? 0) };
  const effort = effortOf(head, stored?.totals);
  const fuller = live && live.toolCallCount > effort.tool_call_count ? live : stored;
  return {
    ...headOf(head),
    task: stored?.head?.title,
    ...effort,
    tool_call_count: Math.max(effort.tool_call_count, live?.toolCallCount ?? 0),
    context_tokens: live?.contextTokens,
    context_window: live?.contextWindow,
    recent_tools: fuller?.tools.slice(0, 10).map(({ name, count }) => ({ name, count })) ?? [],
    recent_files: fuller?.recentFiles.slice(0, 10) ?? [],
    current_focus: live?.currentFocus ?? stored?.filesChanged[0]?.path,
  };
}

export const getSessionState = defineTool({
  name: "get_session_state",
  title: "Session state",
  description: "What your own session, or another, has done so far: its task, tools, files, tokens and cost.",
  input: {
    session_id: sessionIdArgument,
    verbose: v.optional(v.pipe(v.boolean(), v.description("Also list the latest tool calls")), false),
    action_limit: v.optional(clampedNumber("How many of them", 1, 200), 50),
  },
  output: {
    session: v.optional(SessionState),
    action_count: maybeNumber,
    actions: v.optional(v.array(v.object({
      ts: v.string(),
      event_type: v.string(),
      tool_name: maybeText,
      file_path: maybeText,
      command_prefix: maybeText,
      success: v.optional(v.boolean()),
    }))),
  },

  run: async ({ session_id, verbose, action_limit }, context) => {
    const located = await locateSession(context, { sessionId: session_id });
    const stored = await storedSummary(context, located, verbose ? action_limit : 0);
    const session = sessionStateOf(located, stored);
    const actions = (stored?.actions ?? []).map(({ ts, toolName, filePath, command, outcome }) => ({
      ts: timeText(ts),
      event_type: !outcome ? "PreToolUse" : outcome === "ok" ? "PostToolUse" : "PostToolUseFailure",
      tool_name: toolName,
      file_path: filePath,
      command_prefix: command && clipText(command, 200),
      success: outcome ? outcome === "ok" : undefined,
    }));
    return { session, ...verbose && { action_count: actions.length, actions }, note: sessionNote(located, !!session) };
  },
});
