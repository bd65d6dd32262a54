import type { ServiceImpl } from "@connectrpc/connect";
import type { ReplayService } from "../../proto/gen/tma1/v1/replay_pb.ts";
import type { Reader } from "../../store/engine.ts";
import { liveSessions } from "../../store/reports/live_sessions.ts";
import { replayEntries } from "../../store/reports/replay/entries.ts";
import { subagents } from "../../store/reports/replay/subagents.ts";
import { promptMarks, textShares, timeline } from "../../store/reports/replay/timeline.ts";
import { sessionTotals } from "../../store/reports/sessions/totals.ts";
import { knownSession } from "./session_service.ts";

const MAX_ENTRIES = 500;

export function replayService(reader: Reader): ServiceImpl<typeof ReplayService> {
  return {
    getSessionState: async ({ sessionId }) => {
      const [head, totalsOf, live, theirs] = await Promise.all([
        knownSession(reader, sessionId),
        sessionTotals(reader, [sessionId]),
        liveSessions(reader, { sessionId }, Date.now()),
        subagents(reader, sessionId),
      ]);
      return { head, totals: totalsOf(sessionId), live: live.length > 0, subagents: theirs };
    },
    getEntries: (request) =>
      replayEntries(reader, request.sessionId, { ...request, limit: Math.min(request.limit, MAX_ENTRIES) }),
    listPrompts: async ({ sessionId }) => ({ prompts: await promptMarks(reader, sessionId) }),
    getTimeline: ({ sessionId }) => timeline(reader, sessionId),
    getTextShares: async ({ sessionId }) => ({ shares: await textShares(reader, sessionId) }),
  };
}
