/** Every word in the index, as lines of text. A part of a word is looked for here, and not in every message. */
import type { DatabaseSync } from "node:sqlite";
import { fileIdOf, rowsOf } from "./file.ts";

const SLOTS = 1 << 19;
const CHUNK_BYTES = 40_000;
const NEW_LINE = 10;
/** Each byte of UTF-8 as it stands in a word, or 0 if it parts words. */
const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  return byte >= 128 ? byte : /[a-z0-9]/i.test(char) ? char.toLowerCase().charCodeAt(0) : 0;
});
/** The first words that were met are the commonest. */
const RECALLED_CHUNKS = 32;

/** Picks out the words not met lately. It remembers in fixed memory, so a word may be listed twice but never missed. */
export class WordCollector {
  readonly fileId: number;
  readonly #seen = new Int32Array(2 * SLOTS);
  #fresh: number[] = [];
  #chunks: string[] = [];

  constructor(db: DatabaseSync) {
    this.fileId = fileIdOf(db);
    const commonest = rowsOf<{ words: string }>(db, `SELECT words FROM vocabulary LIMIT ${RECALLED_CHUNKS}`);
    for (const { words } of commonest) this.read(new TextEncoder().encode(words));
    this.#fresh = [];
    this.#chunks = [];
  }

  /** Takes text from `setWordsApart`. Words are hashed in place, because making a string of each costs far more. */
  read(text: Uint8Array): void {
    const seen = this.#seen;
    const { length } = text;
    for (let at = 0; at < length; at++) {
      const start = at;
      let first = 0, second = 0;
      for (let byte; at < length && (byte = WORD_BYTES[text[at]!]!) !== 0; at++) {
        first = Math.imul(first ^ byte, 0x01000193) + 0x6d2b79f5 | 0;
        second = Math.imul((second << 13 | second >>> 19) + byte, 0x9e3779b1);
      }
      if (at === start) continue;
      const slot = 2 * ((second ^ second >>> 13) & SLOTS - 1);
      if (seen[slot] === first && seen[slot + 1] === second) continue;
      seen[slot] = first;
      seen[slot + 1] = second;
      this.#note(text, start, at);
    }
  }

  save(db: DatabaseSync): void {
    this.#endChunk();
    const insert = db.prepare("INSERT INTO vocabulary VALUES (?)");
    for (const chunk of this.#chunks.splice(0)) insert.run(chunk);
  }

  #note(text: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at++) this.#fresh.push(WORD_BYTES[text[at]!]!);
    if (this.#fresh.push(NEW_LINE) > CHUNK_BYTES) this.#endChunk();
  }

  #endChunk(): void {
    if (this.#fresh.length > 0) this.#chunks.push(`\n${new TextDecoder().decode(new Uint8Array(this.#fresh))}`);
    this.#fresh = [];
  }
}

/**
 * @param part where a line break at either end stands for that end of the word.
 * @returns the words that hold `part`, or nothing if there are more than `max`.
 */
export function wordsHolding(db: DatabaseSync, part: string, max: number): string[] | undefined {
  const found = new Set<string>();
  for (const row of db.prepare("SELECT words FROM vocabulary").iterate()) {
    const words = row.words as string;
    for (let at = words.indexOf(part); at >= 0;) {
      const end = words.indexOf("\n", at + 1);
      if (found.add(words.slice(words.lastIndexOf("\n", at) + 1, end)).size > max) return undefined;
      at = words.indexOf(part, end);
    }
  }
  return [...found];
}
