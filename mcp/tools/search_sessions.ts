import * as v from "valibot";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import {
  A_CENTURY_IN_MINUTES,
  agentOf,
  clampedNumber,
  minutesAgo,
  optionalText,
  projectArgument,
  projectScope,
} from "../arguments.ts";
import { locateCaller } from "../locate.ts";
import { fitting, Head, headOf, MAX_RESULT_CHARS, maybeNumber, maybeText, roleOf, timeText } from "../results.ts";
import { defineTool } from "../tool.ts";

export const searchSessions = defineTool({
  name: "search_sessions",
  title: "Search sessions",
  description: "Searches the prompts, answers, commands and output of every agent's past sessions, best match first. " +
    "Use it to find how something was solved or decided before. It covers this project's last 7 days unless " +
    "project and since_min say more.",
  input: {
    query: v.pipe(
      v.string(),
      v.description('A few words, identifiers or paths that one message must all hold, and "phrases" in quotes'),
    ),
    agent_source: optionalText('claude_code, codex, copilot_cli, openclaw or "self". Default: every agent'),
    project: projectArgument,
    since_min: v.optional(
      clampedNumber("How many minutes to look back; 43200 is 30 days", 1, A_CENTURY_IN_MINUTES),
      10_080,
    ),
    limit: v.optional(clampedNumber("Sessions", 1, 10), 5),
    snippet_limit: v.optional(clampedNumber("Snippets for each session", 1, 10), 3),
    offset: v.optional(clampedNumber("Sessions to skip: the next_offset of the page before", 0, 1000), 0),
  },
  output: {
    query: v.string(),
    match_mode: v.pipe(v.string(), v.description('"term" for whole words, or "substring" if those found nothing')),
    project: v.string(),
    agent_filter: v.string(),
    since_min: v.number(),
    count: v.number(),
    scope_truncated: v.pipe(v.boolean(), v.description("True while history is still being imported")),
    has_more: v.boolean(),
    next_offset: maybeNumber,
    sessions: v.array(v.object({
      ...Head.entries,
      title: maybeText,
      is_current_session: v.optional(v.boolean()),
      hit_count: v.number(),
      more_hits: v.optional(v.pipe(v.boolean(), v.description("The counting stopped at hit_count"))),
      snippets: v.array(v.object({ ts: v.string(), role: v.string(), message_type: v.string(), text: v.string() })),
    })),
  },

  run: async ({ query, agent_source, project, since_min, limit, snippet_limit, offset }, context) => {
    const agentSource = agentOf(agent_source, context.caller);
    const located = await locateCaller(context);
    const { name, key, place } = projectScope(project, located);
    const filter = { since: minutesAgo(since_min), project: key, agentSource };
    const found = await context.ask(
      SearchService,
      (client) => client.search({ query, filter, place, limit, offset, snippetLimit: snippet_limit }),
    );
    const sessions = fitting(
      found.sessions.map(({ head, hitCount, moreHits, snippets }) => ({
        ...headOf(head!),
        title: head!.title,
        is_current_session: head!.sessionId === located.sessionId || undefined,
        hit_count: hitCount,
        more_hits: moreHits || undefined,
        snippets: snippets.map(({ ts, messageType, text }) => ({
          ts: timeText(ts),
          role: roleOf(messageType),
          message_type: messageType,
          text,
        })),
      })),
      MAX_RESULT_CHARS,
    );
    const hasMore = found.hasMore || sessions.length < found.sessions.length;
    const nothing = found.incomplete
      ? "Nothing matches so far, but history is still being imported."
      : 'Nothing matches. Try fewer words, a greater since_min, or project "*".';
    return {
      query,
      match_mode: found.matchMode,
      project: name,
      agent_filter: agentSource ?? "all",
      since_min,
      count: sessions.length,
      scope_truncated: found.incomplete,
      has_more: hasMore,
      next_offset: hasMore ? offset + sessions.length : undefined,
      sessions,
      note: sessions.some((session) => !session.is_current_session)
        ? undefined
        : nothing.replace("Nothing", sessions.length > 0 ? "Nothing but your own session" : "Nothing"),
    };
  },
});
