/** Keeps what was forgotten from being stored again. */
import type { Event, SessionEvent } from "../../perception/events.ts";
import type { Writer } from "../engine.ts";
import { mergeSessions, sessionPart, type SessionRow } from "../sessions.ts";
import { sql } from "../sql.ts";
import type { Batch } from "../store.ts";
import { sessions } from "../tables.ts";
import { eraseSessions } from "./erase_sessions.ts";
import type { Recorded, Tombstones } from "./tombstones.ts";

const MAX_HELD_PLACES = 10_000;

export class Screen {
  /** A transcript tells its session's place once, maybe before the horizon. It waits here for a later event. */
  readonly #places = new Map<string, SessionEvent>();

  async batch(writer: Writer, tombstones: Tombstones, batch: Batch): Promise<Batch> {
    if (tombstones.coverNothing) return batch;
    const { events, telemetry, journal } = batch;
    const told = events.filter((event) => event.kind === "session");
    await followSessions(writer, tombstones, told.map((event) => sessionPart(event, "")));
    await followTraces(writer, tombstones, [...telemetry?.spans ?? [], ...telemetry?.logs ?? []]);

    const kept = <Item extends Recorded>(items: Item[]): Item[] => items.filter((item) => !tombstones.covers(item));
    return {
      ...batch,
      events: this.#withPlaces(kept(events), told, tombstones.horizon),
      telemetry: telemetry &&
        { logs: kept(telemetry.logs), spans: kept(telemetry.spans), points: kept(telemetry.points) },
      journal: journal?.filter(({ event }) => !tombstones.covers(JSON.parse(event))),
    };
  }

  #withPlaces(kept: Event[], told: SessionEvent[], horizon: number): Event[] {
    for (const event of told) {
      if (event.ts < horizon && event.cwd) this.#places.getOrInsert(event.sessionId, { ...event, title: undefined });
      if (this.#places.size > MAX_HELD_PLACES) this.#places.delete(this.#places.keys().next().value!);
    }
    return kept.flatMap((event) => {
      const place = "sessionId" in event && this.#places.get(event.sessionId!);
      return place && this.#places.delete(place.sessionId) ? [{ ...place, ts: event.ts }, event] : event;
    });
  }
}

/** Extends the tombstones to sessions that turn out to be of a forgotten project, or forks of a forgotten session. */
export async function followSessions(writer: Writer, tombstones: Tombstones, parts: SessionRow[]): Promise<void> {
  const fresh = parts.filter(({ sessionId }) => !tombstones.has("id", sessionId));
  const forks = fresh.filter(({ forkedFrom }) => tombstones.has("id", forkedFrom));
  await tombstones.set(writer, "fork", forks.map(({ sessionId }) => sessionId));

  const isCovered = ({ projectKey, ts }: SessionRow): boolean => tombstones.coversProject(projectKey, ts);
  const suspects = fresh.filter(isCovered);
  if (suspects.length === 0) return;
  // A session that only passed through the project belongs to the one in which it began.
  const stored = await writer.query<SessionRow>(sql`SELECT * FROM ${sessions} WHERE ${sessions.withKeysOf(suspects)}`);
  const whole = [...Map.groupBy([...stored, ...fresh], ({ sessionId }) => sessionId).values()]
    .map((ofSession) => ofSession.reduce(mergeSessions));
  await eraseSessions(writer, tombstones, whole.filter(isCovered).map(({ sessionId }) => sessionId));
}

/** Extends them to the traces of forgotten sessions, whose other spans do not name the session. */
export function followTraces(writer: Writer, tombstones: Tombstones, records: Recorded[]): Promise<void> {
  const traces = records.flatMap(({ conversationId, traceId }) =>
    traceId && tombstones.has("id", conversationId) && !tombstones.has("id", traceId) ? traceId : []
  );
  return eraseSessions(writer, tombstones, [...new Set(traces)]);
}
