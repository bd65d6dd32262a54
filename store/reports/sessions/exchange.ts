import { clipText } from "../../../shared/clip.ts";
import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { activity, messageBlocks } from "../../tables.ts";
import { atTimes } from "../at_times.ts";
import type { SessionHead } from "./heads.ts";

const TEXT_CHARS = 16_000;

export interface Exchange {
  task?: string;
  lastPrompt?: string;
  finalAnswer?: string;
}

/** What a person asked of a session first and last, and the last thing that its main thread said. */
export async function exchange(reader: Reader, { sessionId, title }: SessionHead): Promise<Exchange> {
  const said = sql`${messageBlocks} WHERE session_id = ${sessionId} AND agent_id IS NULL
    AND (author = 'person' OR (author = 'model' AND message_type = 'assistant'))`;
  // The times come first, so that only the text around them is unpacked.
  const spans = await reader.query<{ author: string; earliest: number; latest: number }>(
    sql`SELECT author, min(ts) AS earliest, max(ts) AS latest FROM ${said} GROUP BY author`,
  );
  const times = spans.flatMap(({ author, earliest, latest }) => author === "person" ? [earliest, latest] : [latest]);
  const blocks = times.length === 0 ? [] : await reader.query<{ ts: number; author: string; content: string }>(sql`
    SELECT ts, author, content FROM ${said} AND ${atTimes(times)}
    ORDER BY ts, "position"`);

  /** A prompt or an answer may be several blocks, such as an image and its question. */
  function textAt(who: string, end: "earliest" | "latest"): string | undefined {
    const time = spans.find(({ author }) => author === who)?.[end];
    const parts = blocks.filter(({ author, ts }) => author === who && ts === time).map(({ content }) => content);
    return clipText(parts.join("\n"), TEXT_CHARS) || undefined;
  }
  const [task, lastPrompt] = [textAt("person", "earliest"), textAt("person", "latest")];
  return {
    task: task ?? title,
    lastPrompt: lastPrompt === task ? undefined : lastPrompt,
    finalAnswer: textAt("model", "latest") ?? await answerInHooks(reader, sessionId),
  };
}

/** For a session that keeps no transcript. */
async function answerInHooks(reader: Reader, sessionId: string): Promise<string | undefined> {
  const [stop] = await reader.query<{ message: string }>(sql`
    SELECT "message" FROM ${activity}
    WHERE session_id = ${sessionId} AND event_type = 'Stop' AND agent_id IS NULL AND "message" IS NOT NULL
    ORDER BY ts DESC LIMIT 1`);
  return stop && clipText(stop.message, TEXT_CHARS);
}
