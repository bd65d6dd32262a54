import type { Reader } from "../engine.ts";
import { identityOf, loadMessages, type Message } from "./messages.ts";
import { matcherOf, type Query } from "./query.ts";
import type { Scanner } from "./scanner.ts";
import type { Lead, Leads, MessageKey } from "./search_index.ts";
import { type Excerpt, excerptOf } from "./snippet.ts";
import { readableText } from "./text.ts";

/** How many of a session's messages are read at a time, where the index alone cannot tell that they match. */
const SAMPLE = 20;
const MAX_SAMPLE = 500;

export interface Snippet extends Omit<Message, "content">, Excerpt {}

export interface Hits {
  sessionId: string;
  hitCount: number;
  /** True if the counting stopped at `hitCount`. */
  moreHits: boolean;
  snippets: Snippet[];
}

export interface Inquiry {
  query: Query;
  scanner: Scanner;
  leads: Leads;
  snippetLimit: number;
}

/** Reads the messages that the leads point to. @returns the sessions that do match, in the order of `batch`. */
export async function confirm(reader: Reader, batch: Lead[], inquiry: Inquiry): Promise<Hits[]> {
  const { query, scanner, leads, snippetLimit } = inquiry;
  const match = matcherOf(query);
  const tallies = new Map(
    batch.map((lead) => [lead.sessionId, { ...lead, unread: lead.count, found: 0, snippets: [] as Snippet[] }]),
  );
  const seen = new Set<string>();

  async function read(keys: MessageKey[]): Promise<void> {
    for (const key of keys) {
      seen.add(identityOf(key));
      tallies.get(key.sessionId)!.unread--;
    }
    for (const { content, ...message } of await loadMessages(reader, keys)) {
      const text = readableText({ ...message, content });
      const spans = match(text);
      if (!spans) continue;
      const tally = tallies.get(message.sessionId)!;
      tally.found++;
      if (tally.snippets.length >= snippetLimit) continue;
      const excerpt = excerptOf(text, spans);
      if (!tally.snippets.some((other) => other.text === excerpt.text)) tally.snippets.push({ ...message, ...excerpt });
    }
  }
  const unsettled = (): string[] =>
    [...tallies.values()].filter(({ unread, found }) => unread > 0 && found < snippetLimit)
      .map(({ sessionId }) => sessionId);

  await read(await leads.best([...tallies.keys()], leads.exact ? snippetLimit : SAMPLE));

  // Where most of a sample was wrong, a scan tells the rest apart sooner than reading them would.
  const doubtful = unsettled();
  if (doubtful.length > 0) {
    const keys = (await scanner.candidatesIn(doubtful)).filter((key) => !seen.has(identityOf(key)));
    const waiting = Map.groupBy(keys, ({ sessionId }) => sessionId);
    for (const sessionId of doubtful) tallies.get(sessionId)!.unread = waiting.get(sessionId)?.length ?? 0;
    for (let size = SAMPLE, open; (open = unsettled()).length > 0; size = Math.min(4 * size, MAX_SAMPLE)) {
      await read(open.flatMap((sessionId) => waiting.get(sessionId)!.splice(0, size)));
    }
  }

  return [...tallies.values()].filter(({ found }) => found > 0).map((
    { sessionId, count, unread, found, snippets },
  ) => ({
    sessionId,
    hitCount: leads.exact ? count : found,
    moreHits: !leads.exact && unread > 0,
    snippets,
  }));
}
