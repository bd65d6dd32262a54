/**
 * The embedded engine's search index: an SQLite file that holds words and where they stand, but no message.
 * All of it follows from the store, so a file that is damaged or of another format is deleted and made again.
 */
import { randomInt } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { WEIGHTS } from "../rank.ts";

/** To be raised with any change to the tables, to `text.ts` or to the grades. */
const FORMAT = 2;
const BUSY_MS = 5000;
const PAGE_BYTES = 16 << 10;
const WRITING = `PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`;

/** A message's id is its session's number, its place there and its grade, so that hits are ranked without a look-up. */
export const IDS_PER_MESSAGE = WEIGHTS.length;
export const IDS_PER_SESSION = 2 ** 26 * IDS_PER_MESSAGE;

const SCHEMA = `
  CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, sessionId TEXT UNIQUE NOT NULL, added INTEGER NOT NULL DEFAULT 0,
    messages INTEGER NOT NULL DEFAULT 0, checksum INTEGER NOT NULL DEFAULT 0, firstTs INTEGER, lastTs INTEGER);
  CREATE TABLE messages (id INTEGER PRIMARY KEY, ts INTEGER NOT NULL, messageId TEXT NOT NULL);
  CREATE TABLE vocabulary (words TEXT NOT NULL);
  CREATE VIRTUAL TABLE texts USING fts5(text, content = '', contentless_delete = 1, tokenize = ascii);
  INSERT INTO texts (texts, rank)
    VALUES ('hashsize', ${16 << 20}), ('pgsz', ${PAGE_BYTES - 64}), ('automerge', 16), ('crisismerge', 64);
  PRAGMA user_version = ${FORMAT};`;

export interface IndexedSession {
  number: number;
  sessionId: string;
  /** How many messages it has ever had. */
  added: number;
  messages: number;
  checksum: number;
  firstTs: number;
  lastTs: number;
}

export function indexPath(folder: string): string {
  return join(folder, "search.sqlite");
}

/** Runs `work` in one transaction, on a connection of its own. @throws if the file is damaged or of another format. */
export function useIndex<Result>(path: string, mode: "read" | "write", work: (db: DatabaseSync) => Result): Result {
  const db = new DatabaseSync(path, { timeout: BUSY_MS });
  try {
    if (mode === "write") db.exec(WRITING);
    db.exec(mode === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
    const format = db.prepare("PRAGMA user_version").get()!.user_version;
    if (format === 0 && mode === "write") db.exec(`${SCHEMA} PRAGMA application_id = ${randomInt(2 ** 31)}`);
    else if (format !== FORMAT) throw new Error(`The search index has format ${format}, not ${FORMAT}`);
    const result = work(db);
    db.exec("COMMIT");
    return result;
  } finally {
    db.close();
  }
}

/** Tells a file from the one that it replaced. */
export function fileIdOf(db: DatabaseSync): number {
  return db.prepare("PRAGMA application_id").get()!.application_id as number;
}

export function deleteIndex(path: string): void {
  for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true, recursive: true });
}

export function rowsOf<Row>(db: DatabaseSync, statement: string, ...values: (string | number)[]): Row[] {
  return db.prepare(statement).all(...values) as Row[];
}

/** The bounds of a session's message ids, for `BETWEEN`. */
export function idsOf({ number }: Pick<IndexedSession, "number">): [number, number] {
  return [number * IDS_PER_SESSION, (number + 1) * IDS_PER_SESSION - 1];
}
