import type { DatabaseSync } from "node:sqlite";
import { CHECKSUM_MODULUS, type Fingerprint, identityOf, type Message } from "../messages.ts";
import { gradeOf } from "../rank.ts";
import type { MessageKey } from "../search_index.ts";
import { readableText, setWordsApart } from "../text.ts";
import { deleteIndex, fileIdOf, IDS_PER_MESSAGE, idsOf, type IndexedSession, rowsOf, useIndex } from "./file.ts";
import { WordCollector } from "./vocabulary.ts";

type Entry = MessageKey & { id: number };

/** Changes an index file. Each call is one transaction, and several writers may take turns. */
export class IndexWriter {
  #words?: WordCollector;

  /** Skips the messages that are there already. @returns whether a session was new to the index. */
  add(path: string, messages: Message[]): boolean {
    return this.#write(path, (db) => {
      const enrol = db.prepare("INSERT OR IGNORE INTO sessions (sessionId) VALUES (?)");
      const bySession = Map.groupBy(messages, ({ sessionId }) => sessionId);
      const enrolled = [...bySession.keys()].filter((sessionId) => enrol.run(sessionId).changes > 0);
      if (this.#words?.fileId !== fileIdOf(db)) this.#words = new WordCollector(db);
      // In the order of their ids, or FTS5 would write a segment at each step back.
      for (const session of sessionsNamed(db, [...bySession.keys()])) {
        append(db, session, bySession.get(session.sessionId)!, this.#words);
      }
      this.#words.save(db);
      return enrolled.length > 0;
    });
  }

  /** @returns the sessions that differ from the store's, or that only one of the two has. */
  differing(path: string, stored: Fingerprint[]): string[] {
    const print = ({ sessionId, messages, checksum }: Fingerprint): [string, string] => [
      `${messages} ${checksum} ${sessionId}`,
      sessionId,
    ];
    const indexed = this.#write(path, (db) => rowsOf<Fingerprint>(db, "SELECT * FROM sessions WHERE messages > 0"));
    const [ours, theirs] = [new Map(indexed.map(print)), new Map(stored.map(print))];
    return [...new Set([...theirs, ...ours].filter(([key]) => !ours.has(key) || !theirs.has(key)).map(([, id]) => id))];
  }

  /** Removes all of these sessions' messages but `stored`. @returns those of `stored` that are missing. */
  keepOnly(path: string, sessionIds: string[], stored: MessageKey[]): MessageKey[] {
    return this.#write(path, (db) => {
      const missing = new Map(stored.map((key) => [identityOf(key), key]));
      const removals = ["texts WHERE rowid", "messages WHERE id"].map((from) => db.prepare(`DELETE FROM ${from} = ?`));
      for (const session of sessionsNamed(db, sessionIds)) {
        for (const entry of entriesOf(db, session, -Infinity)) {
          if (!missing.delete(identityOf(entry))) { for (const removal of removals) removal.run(BigInt(entry.id)); }
        }
        db.prepare(`
          UPDATE sessions SET (messages, checksum) = (
            SELECT count(*), coalesce(sum(ts % ${CHECKSUM_MODULUS}), 0) FROM messages WHERE id BETWEEN ? AND ?)
          WHERE number = ?`).run(...idsOf(session), session.number);
      }
      return [...missing.values()];
    });
  }

  /** How many messages there are, and how many were removed. The words of those are still in the file. */
  counts(path: string): { messages: number; removed: number } {
    const statement = "SELECT total(messages) AS messages, total(added - messages) AS removed FROM sessions";
    return this.#write(path, (db) => rowsOf<{ messages: number; removed: number }>(db, statement)[0]!);
  }

  clear(path: string): void {
    deleteIndex(path);
    this.#write(path, () => {});
  }

  #write<Result>(path: string, work: (db: DatabaseSync) => Result): Result {
    try {
      return useIndex(path, "write", work);
    } catch (error) {
      // It would take words for saved that were rolled back.
      this.#words = undefined;
      throw error;
    }
  }
}

function append(db: DatabaseSync, session: IndexedSession, messages: Message[], words: WordCollector): void {
  const [from, to] = messages.reduce(([a, b], { ts }) => [Math.min(a, ts), Math.max(b, ts)], [Infinity, -Infinity]);
  const known = new Set(entriesOf(db, session, Math.floor(from)).map(identityOf));
  const addText = db.prepare("INSERT INTO texts (rowid, text) VALUES (?, ?)");
  const addEntry = db.prepare("INSERT INTO messages VALUES (?, ?, ?)");
  let added = 0, checksum = 0;
  for (const message of messages) {
    if (known.size === known.add(identityOf(message)).size) continue;
    const readable = readableText(message);
    const text = utf8(setWordsApart(readable));
    const id = BigInt(
      idsOf(session)[0] + (session.added + added++) * IDS_PER_MESSAGE + gradeOf(message, readable.length),
    );
    const ts = Math.round(message.ts);
    addText.run(id, text);
    addEntry.run(id, ts, message.messageId);
    words.read(text);
    checksum += ts % CHECKSUM_MODULUS;
  }
  db.prepare(`
    UPDATE sessions SET added = added + :added, messages = messages + :added, checksum = checksum + :checksum,
      firstTs = min(coalesce(firstTs, :from), :from), lastTs = max(coalesce(lastTs, :to), :to)
    WHERE number = :number`).run({
    added,
    checksum,
    from: Math.round(from),
    to: Math.round(to),
    number: session.number,
  });
}

let scratch = new Uint8Array();

/** Valid until the next call. */
function utf8(text: string): Uint8Array {
  if (scratch.length <= 3 * text.length) scratch = new Uint8Array(3 * text.length + 1);
  return scratch.subarray(0, new TextEncoder().encodeInto(text, scratch).written);
}

function sessionsNamed(db: DatabaseSync, sessionIds: string[]): IndexedSession[] {
  const statement = "SELECT * FROM sessions WHERE sessionId IN (SELECT value FROM json_each(?)) ORDER BY number";
  return rowsOf(db, statement, JSON.stringify(sessionIds));
}

function entriesOf(db: DatabaseSync, session: IndexedSession, since: number): Entry[] {
  const statement = "SELECT id, ts, messageId, ? AS sessionId FROM messages WHERE id BETWEEN ? AND ? AND ts >= ?";
  return rowsOf(db, statement, session.sessionId, ...idsOf(session), since);
}
