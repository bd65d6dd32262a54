import { Hono } from "hono";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { UserError } from "../../shared/errors.ts";
import type { Reader } from "../../store/engine.ts";
import { type Pace, pace } from "../../store/reports/pace.ts";
import { resolveSession } from "../../store/reports/sessions/heads.ts";
import { usage, type UsageReport } from "../../store/reports/usage.ts";
import type { Recorder } from "./recorder.ts";

const CATCH_UP_MS = 1000;
const POLL_MS = 10;

const time = v.optional(v.pipe(v.number(), v.check((ts) => new Date(ts).toJSON() !== null, "not a time")));
const text = v.optional(v.string());

const Question = v.object({
  filter: v.object({
    since: time,
    until: time,
    agentSource: text,
    project: text,
    model: text,
    host: text,
    sessionId: text,
  }),
  groupBy: v.array(v.string()),
  timeZone: v.string(),
});
export type Question = v.InferOutput<typeof Question>;

export interface Answer {
  report: UsageReport;
  pace: Pace;
}

/**
 * `POST /api/usage` gives all that `tma1 usage` shows, or 202 while history is being imported. It is plain JSON because
 * loading a Connect client and decoding its reply would double the time that the command takes.
 */
export function usageRoutes(recorder: Recorder): Hono {
  const { tailer } = recorder;
  let hasCaughtUp = false;
  return new Hono().post("/api/usage", async (c) => {
    const question = v.safeParse(Question, await c.req.json().catch(() => undefined));
    if (!question.success) throw new UserError(v.summarize(question.issues));

    const deadline = performance.now() + CATCH_UP_MS;
    while (tailer.pending > 0 && performance.now() < deadline) await sleep(POLL_MS);
    // Sessions that go on may never leave a quiet moment, so once it has caught up only an import is waited for.
    hasCaughtUp ||= tailer.pending === 0;
    if ((!hasCaughtUp || tailer.isImporting) && recorder.status().error === undefined) return c.json({}, 202);
    return c.json(await answerUsage(recorder, question.output));
  });
}

/** @throws {UserError} for an unknown grouping, time zone or session, or a faulty price file. */
export async function answerUsage(
  { store, pricing, projectKeys }: Recorder,
  { filter: asked, ...options }: Question,
): Promise<Answer> {
  await Promise.all([pricing.upToDate(), projectKeys.meet(asked.project)]);
  const filter = { ...asked, sessionId: asked.sessionId && await wholeSessionId(store, asked.sessionId) };
  const [report, latest] = await Promise.all([usage(store, filter, options), pace(store, filter, Date.now())]);
  return { report, pace: latest };
}

async function wholeSessionId(reader: Reader, id: string): Promise<string> {
  const ids = (await resolveSession(reader, id)).map(({ sessionId }) => sessionId);
  if (ids.length > 1) throw new UserError(`"${id}" may mean any of: ${ids.join(", ")}.`);
  if (ids.length === 0) throw new UserError(`There is no session "${id}". Give an id, or at least 6 characters of it.`);
  return ids[0]!;
}
