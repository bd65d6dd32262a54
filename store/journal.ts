/** Perception's state follows from events alone, so a day of them is all that a restart needs. */
import type { Event } from "../perception/events.ts";
import type { Engine, Reader } from "./engine.ts";
import { sql } from "./sql.ts";
import { journal } from "./tables.ts";

export const JOURNAL_MS = 24 * 60 * 60_000;
/** Bounds the time that a start takes after a very busy day. */
const MAX_REPLAYED = 50_000;

export async function readJournal(reader: Reader, host: string, now: number): Promise<Event[]> {
  const entries = await reader.query<{ event: string }>(sql`
    SELECT "event" FROM ${journal} WHERE host = ${host} AND ts > ${new Date(now - JOURNAL_MS)}
    ORDER BY ts DESC, "position" DESC LIMIT ${MAX_REPLAYED}`);
  return entries.reverse().map(({ event }) => JSON.parse(event));
}

export function pruneJournal(engine: Engine, host: string, now: number): Promise<void> {
  return engine.write((writer) => writer.remove(journal, sql`host = ${host} AND ts <= ${new Date(now - JOURNAL_MS)}`));
}
