import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { raw, type Sql, sql } from "../sql.ts";
import { advice, journal, messageBlocks, promptInsights, sessions } from "../tables.ts";
import { distinct } from "./distinct.ts";
import { BRIEFING_LABEL, type Tombstones } from "./tombstones.ts";

/** A shorter prompt, such as "go on", may be anyone's. */
const TELLING_CHARS = { min: 12, max: 60 };

/** Removes what tma1 itself made from the sessions that match `own`: briefings of later sessions, and prompt reviews. */
export async function eraseQuotations(writer: Writer, tombstones: Tombstones, own: Sql): Promise<void> {
  const quoted = await distinct(writer, raw("session_id"), sessions, own);
  if (quoted.length === 0) return;
  await eraseBriefings(writer, tombstones, quoted);

  const reviews = await writer.query<{ insightId: string; samplePrompts: string }>(
    sql`SELECT insight_id, sample_prompts FROM ${promptInsights}`,
  );
  if (reviews.length === 0) return;
  const prompts = await writer.query<{ opening: string }>(sql`
    SELECT DISTINCT left(content, ${TELLING_CHARS.max}) AS opening FROM ${messageBlocks} WHERE ${own} AND author = 'person'`);
  const openings = prompts.map(({ opening }) => JSON.stringify(opening.trim()).slice(1, -1))
    .filter(({ length }) => length >= TELLING_CHARS.min);
  const quoting = reviews.filter(({ samplePrompts }) => openings.some((opening) => samplePrompts.includes(opening)));
  await writer.remove(promptInsights, isIn(sql`insight_id`, quoting.map(({ insightId }) => insightId)));
}

/** A session is told at its start what the one before it did, which is named by the start of its id. */
async function eraseBriefings(writer: Writer, tombstones: Tombstones, sessionIds: string[]): Promise<void> {
  const ownIds = sessionIds.map((id) => id.slice(id.lastIndexOf(":") + 1));
  const briefings = [
    [advice, raw(`"text"`), raw("TRUE")],
    [journal, raw(`"event"`), raw(`"event" LIKE '{"kind":"advice"%'`)],
    [messageBlocks, raw("content"), raw("author = 'tma1'")],
  ] as const;
  for (const [table, text, isOurs] of briefings) {
    const subject = sql`split_part(split_part(${text}, ${raw(`'${BRIEFING_LABEL}'`)}, 2), ' ', 1)`;
    const subjects = await distinct(writer, subject, table, isOurs);
    const forgotten = subjects.filter((start) => ownIds.some((id) => id.startsWith(start)));
    await tombstones.set(writer, "briefing", forgotten);
    if (forgotten.length > 0) await writer.remove(table, sql`${isOurs} AND ${isIn(subject, forgotten)}`);
  }
}
