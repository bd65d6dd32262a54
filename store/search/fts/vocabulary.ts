/** Every word in the index, as lines of text. A part of a word is looked for here, and not in every message. */
import type { DatabaseSync } from "node:sqlite";
import { rowsOf } from "./file.ts";

const SLOTS = 1 << 19;
const CHUNK_WORDS = 4000;
/** The first words that were met are the commonest. */
const RECALLED_CHUNKS = 32;

/** Picks out the words not met lately. It remembers in fixed memory, so a word may be listed twice but never missed. */
export class WordCollector {
  readonly #seen = new Int32Array(2 * SLOTS);
  #fresh: string[] = [];

  constructor(db: DatabaseSync) {
    const commonest = rowsOf<{ words: string }>(db, `SELECT words FROM vocabulary LIMIT ${RECALLED_CHUNKS}`);
    for (const { words } of commonest) this.read(words);
    this.#fresh = [];
  }

  /** Takes text from `setWordsApart`. Words are hashed in place, because making a string of each costs far more. */
  read(text: string): void {
    const seen = this.#seen;
    let start = 0, first = 0, second = 0;
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if (code >= 97 ? code <= 122 || code >= 128 : code >= 48 && code <= 57) {
        first = Math.imul(first ^ code, 0x01000193) + 0x6d2b79f5 | 0;
        second = Math.imul((second << 13 | second >>> 19) + code, 0x9e3779b1);
        continue;
      }
      if (at > start) {
        const slot = 2 * ((second ^ second >>> 13) & SLOTS - 1);
        if (seen[slot] !== first || seen[slot + 1] !== second) {
          seen[slot] = first;
          seen[slot + 1] = second;
          this.#fresh.push(text.slice(start, at));
        }
      }
      start = at + 1;
      first = second = 0;
    }
  }

  save(db: DatabaseSync): void {
    const insert = db.prepare("INSERT INTO vocabulary VALUES (?)");
    for (let at = 0; at < this.#fresh.length; at += CHUNK_WORDS) {
      insert.run(`\n${this.#fresh.slice(at, at + CHUNK_WORDS).join("\n")}\n`);
    }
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
