import * as v from "valibot";
import { SessionService } from "../../proto/gen/tma1/v1/session_pb.ts";
import {
  A_CENTURY_IN_MINUTES,
  agentOf,
  clampedNumber,
  isSelf,
  minutesAgo,
  optionalText,
  projectArgument,
  projectScope,
} from "../arguments.ts";
import { locateCaller } from "../locate.ts";
import { PeerSession, peerSession } from "../peer_session.ts";
import { Head, MAX_RESULT_CHARS } from "../results.ts";
import { defineTool } from "../tool.ts";

const DETAILS = {
  summary: { answerChars: 4000, messages: 0, messageChars: 0 },
  preview: { answerChars: 4000, messages: 3, messageChars: 240 },
  full: { answerChars: 16_000, messages: 40, messageChars: 1200 },
};

const MostRecent = v.pick(Head, ["agent_source", "session_id", "last_activity_at", "last_activity_ago"]);

export const getPeerSessions = defineTool({
  name: "get_peer_sessions",
  title: "Peer sessions",
  description: "What other agents did lately in this project: each session's task, final answer, changed files and " +
    "failed commands, newest first. Use it in place of asking the user to paste another agent's review or plan.",
  input: {
    agent_source: optionalText(
      'claude_code, codex, copilot_cli or openclaw; "self" for your own agent\'s sessions, this one included. ' +
        "Default: every agent",
    ),
    project: projectArgument,
    limit: v.optional(clampedNumber("Sessions for each agent", 1, 5), 1),
    since_min: v.optional(clampedNumber("How many minutes to look back", 1, A_CENTURY_IN_MINUTES), 1440),
    detail: v.optional(
      v.pipe(v.picklist(["summary", "preview", "full"]), v.description("With none, 3 or 40 of the last messages")),
      "preview",
    ),
    message_limit: v.optional(clampedNumber("Deprecated. So many of the last messages, whatever the detail", 1, 100)),
  },
  output: {
    project: v.string(),
    agent_filter: v.string(),
    count: v.number(),
    sessions: v.array(PeerSession),
    most_recent_session: v.optional(MostRecent),
  },

  run: async ({ agent_source, project, limit, since_min, detail, message_limit }, context) => {
    const { ask, caller } = context;
    const agentSource = agentOf(agent_source, caller);
    const self = isSelf(agent_source);
    const located = await locateCaller(context);
    const { name, key, place } = projectScope(project, located);
    const { sessions: listed } = await ask(SessionService, (client) =>
      client.listSessions({
        filter: { since: minutesAgo(since_min), project: key, agentSource },
        place,
        limitPerAgent: limit,
        exceptSessionId: self ? undefined : located.sessionId,
        skipEmpty: true,
      }));
    // Where only the caller's agent is known, any of that agent's sessions may be the caller.
    const unsure = agentSource === undefined && located.sessionId === undefined ? caller.agentSource : undefined;
    const peers = listed.filter(({ head }) => head!.agentSource !== unsure);

    const shown = message_limit ? { ...DETAILS.full, messages: message_limit } : DETAILS[detail];
    const room = MAX_RESULT_CHARS / peers.length;
    const sessions = await Promise.all(peers.map(async (peer) => ({
      ...await peerSession(ask, peer, { ...shown, room }),
      ...self && {
        is_current_session: peer.head!.sessionId === located.sessionId,
        is_latest_for_cwd: peer === peers.find(({ head }) => head!.cwd === peer.head!.cwd),
      },
    })));
    return {
      project: name,
      agent_filter: agentSource ?? "all",
      count: sessions.length,
      sessions,
      most_recent_session: sessions[0] && v.parse(MostRecent, sessions[0]),
      note: sessions.length > 0
        ? undefined
        : `No such session was active in the last ${since_min} minutes. Try a greater since_min, or project "*".`,
    };
  },
});
