/** Finds out which session and which checkout a call is about. */
import { resolve } from "node:path";
import { SessionService } from "../proto/gen/tma1/v1/session_pb.ts";
import { type Checkout, type Situation, SituationService } from "../proto/gen/tma1/v1/situation_pb.ts";
import { UserError } from "../shared/errors.ts";
import type { CallContext } from "./tool.ts";

export interface Located extends Situation {
  checkout: Checkout;
  sessionId?: string;
  /** True if the caller is unknown, and `sessionId` is only the project's latest. */
  guessed?: boolean;
}

interface Wanted {
  /** An id or its start, in place of the caller. */
  sessionId?: string;
  cwd?: string;
  changesSince?: number;
  withProfile?: boolean;
}

/** The calling session, if it can be told exactly, and its checkout. */
export async function locateCaller(context: CallContext, wanted: Wanted = {}): Promise<Located> {
  const { ask, caller: { toolUseId, sessionId } } = context;
  if (toolUseId) {
    const heard = await situation(context, wanted, { toolUseId });
    if (heard.session) return heard;
    // Without hooks, only the transcript tells of the call.
    const { candidates: [owner] } = await ask(SessionService, (client) => client.resolveSession({ toolUseId }));
    if (owner) return situation(context, wanted, owner);
  }
  return situation(context, wanted, { sessionId });
}

/** The session that was named, else the caller's, else the latest in the project. */
export async function locateSession(context: CallContext, wanted: Wanted): Promise<Located> {
  if (wanted.sessionId) return locateNamed(context, wanted, wanted.sessionId);
  const located = await locateCaller(context, wanted);
  if (located.sessionId) return located;
  const filter = { project: located.checkout.key, agentSource: context.caller.agentSource };
  const { sessions: [latest] } = await context.ask(
    SessionService,
    (client) => client.listSessions({ filter, limit: 1 }),
  );
  if (!latest) return located;
  const inCheckout = { ...wanted, cwd: located.checkout.root };
  return { ...await situation(context, inCheckout, { sessionId: latest.head!.sessionId }), guessed: true };
}

async function locateNamed(context: CallContext, wanted: Wanted, id: string): Promise<Located> {
  const { candidates } = await context.ask(SessionService, (client) => client.resolveSession({ id }));
  if (candidates.length > 1) {
    throw new UserError(`"${id}" may mean any of: ${candidates.map(({ sessionId }) => sessionId).join(", ")}.`);
  }
  // A session that has only just begun is in memory before it is stored.
  return situation(context, wanted, candidates[0] ?? { sessionId: id });
}

async function situation(
  { ask }: CallContext,
  { cwd, changesSince, withProfile }: Wanted,
  { toolUseId, sessionId, root }: { toolUseId?: string; sessionId?: string; root?: string },
): Promise<Located> {
  const where = { cwd: resolve(cwd ?? root ?? "."), preferSessionProject: cwd === undefined };
  const found = await ask(
    SituationService,
    (client) => client.getSituation({ toolUseId, sessionId, ...where, changesSince, withProfile }),
  );
  return { ...found, checkout: found.checkout!, sessionId: found.session?.sessionId ?? sessionId };
}

/** What a result should say of a session that was guessed, or of which nothing is known. */
export function sessionNote({ sessionId, guessed, checkout }: Located, isKnown: boolean): string | undefined {
  if (!sessionId) return `No session is recorded in the project ${checkout.name}.`;
  if (!isKnown) return `Nothing is recorded of the session ${sessionId}.`;
  return guessed ? "The calling session could not be told, so this is the project's latest." : undefined;
}
