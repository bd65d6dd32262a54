import { clipText } from "../../../shared/clip.ts";
import type { Reader, Span } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { activity, messageBlocks } from "../../tables.ts";
import { atTimes } from "../at_times.ts";
import { sessionRows } from "../session_rows.ts";
import {
  type Block,
  type ConversationMessage,
  type ConversationPage,
  messagesOf,
  pageKeys,
  readBlocks,
} from "./conversation.ts";
import type { SessionHead } from "./heads.ts";

const TEXT_CHARS = 16_000;

type Kind = Pick<Block, "author" | "messageType">;
const isPrompt = ({ author }: Kind): boolean => author === "person";
const isAnswer = ({ author, messageType }: Kind): boolean => author === "model" && messageType === "assistant";

export interface Exchange {
  task?: string;
  lastPrompt?: string;
  finalAnswer?: string;
  messages?: ConversationMessage[];
}

/**
 * What a person asked of a session first and last, and the last thing that its main thread said.
 *
 * @param page messages to give too. The last ones lie beside the answer, and their text is unpacked only once.
 */
export async function exchange(reader: Reader, head: SessionHead, page?: ConversationPage): Promise<Exchange> {
  const { sessionId, title } = head;
  const own = sessionRows(messageBlocks, [sessionId], reader);
  // The times come first, so that only the text around them is unpacked.
  const [spans, keys] = await Promise.all([
    reader.query<Kind & Span>(sql`
      SELECT author, message_type, min(ts) AS earliest, max(ts) AS latest
      FROM ${own} AND agent_id IS NULL GROUP BY author, message_type`),
    page ? pageKeys(reader, sessionId, page) : [],
  ]);
  const timesOf = (is: (kind: Kind) => boolean): number[] =>
    spans.filter(is).flatMap(({ earliest, latest }) => [earliest, latest]).sort((a, b) => a - b);
  const asked = timesOf(isPrompt);
  const [askedFirst, askedLast, answered] = [asked[0], asked.at(-1), timesOf(isAnswer).at(-1)];
  const times = [askedFirst, askedLast, answered, ...keys.map(({ ts }) => ts)].filter((ts) => ts !== undefined);
  const blocks = times.length === 0 ? [] : await readBlocks(reader, sql`${own} AND ${atTimes([...new Set(times)])}`);

  /** A prompt or an answer may be several blocks, such as an image and its question. */
  function textAt(is: (kind: Kind) => boolean, time?: number): string | undefined {
    const parts = blocks.filter((block) => is(block) && block.ts === time && block.agentId === undefined)
      .map(({ content }) => content);
    return clipText(parts.join("\n"), TEXT_CHARS) || undefined;
  }
  const [task, lastPrompt] = [textAt(isPrompt, askedFirst), textAt(isPrompt, askedLast)];
  return {
    task: task ?? title,
    lastPrompt: lastPrompt === task ? undefined : lastPrompt,
    finalAnswer: textAt(isAnswer, answered) ?? await answerInHooks(reader, sessionId),
    messages: await messagesOf(reader, sessionId, keys, blocks, page?.contentChars),
  };
}

/** For a session that keeps no transcript. */
async function answerInHooks(reader: Reader, sessionId: string): Promise<string | undefined> {
  const [stop] = await reader.query<{ message: string }>(sql`
    SELECT "message"
    FROM ${sessionRows(activity, [sessionId], reader)}
      AND event_type = 'Stop' AND agent_id IS NULL AND "message" IS NOT NULL
    ORDER BY ts DESC LIMIT 1`);
  return stop && clipText(stop.message, TEXT_CHARS);
}
