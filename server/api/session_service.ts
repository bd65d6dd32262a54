import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import type { SessionService } from "../../proto/gen/tma1/v1/session_pb.ts";
import { UserError } from "../../shared/errors.ts";
import type { Reader } from "../../store/engine.ts";
import { conversation } from "../../store/reports/sessions/conversation.ts";
import { sessionCounts } from "../../store/reports/sessions/counts.ts";
import {
  resolveSession,
  type SessionHead,
  sessionHead,
  sessionsOfToolUse,
} from "../../store/reports/sessions/heads.ts";
import { listSessions, SESSION_ORDERS } from "../../store/reports/sessions/list.ts";
import { sessionSummary } from "../../store/reports/sessions/summary.ts";
import type { Recorder } from "../recorder/recorder.ts";
import { within } from "./within.ts";

const SESSIONS = { usual: 50, max: 1000 };
const ENTRIES = { usual: 200, max: 10_000 };

export async function knownSession(reader: Reader, sessionId: string): Promise<SessionHead> {
  const head = await sessionHead(reader, sessionId);
  if (!head) throw new ConnectError(`There is no session "${sessionId}".`, Code.NotFound);
  return head;
}

export function sessionService({ store: reader, projectKeys }: Recorder): ServiceImpl<typeof SessionService> {
  return {
    listSessions: async (request) => {
      const order = SESSION_ORDERS.find((name) => name === (request.order || "recent"));
      if (!order) throw new UserError(`The order must be one of ${SESSION_ORDERS.join(", ")}.`);
      const limit = within(SESSIONS, request.limit);
      if (request.filter?.project) await projectKeys.meet(request.filter.project);
      return listSessions(reader, { ...request.filter, place: request.place }, { ...request, order, limit });
    },
    countSessions: ({ filter = {} }) => sessionCounts(reader, filter),
    resolveSession: async ({ id, toolUseId }) => ({
      candidates: await (toolUseId ? sessionsOfToolUse(reader, toolUseId) : resolveSession(reader, id.trim())),
    }),
    getSessionSummary: async ({ sessionId, actionLimit, lastMessages: last, ...parts }) =>
      sessionSummary(reader, await knownSession(reader, sessionId), {
        ...parts,
        actionLimit: Math.min(actionLimit, 1000),
        page: last && {
          offset: 0,
          fromEnd: true,
          limit: Math.min(last.limit, 100),
          contentChars: last.contentChars || undefined,
          authors: last.authors,
        },
      }),
    getConversation: async (request) => {
      const limit = within(ENTRIES, request.limit);
      const page = { ...request, limit, contentChars: request.contentChars || undefined };
      const [head, found] = await Promise.all([
        knownSession(reader, request.sessionId),
        conversation(reader, request.sessionId, page),
      ]);
      return { head, ...found };
    },
  };
}
