import type { DatabaseSync } from "node:sqlite";
import type { Query } from "../query.ts";
import { wordsOf } from "../text.ts";
import { wordsHolding } from "./vocabulary.ts";

const MAX_ALTERNATIVES = 256;
/** A phrase that no text holds. */
const NOTHING = '""';

export interface Expression {
  /** For FTS5's MATCH. Only letters and digits of the query get into it. */
  match: string;
  /** Picks those of the matches in which the terms stand close together. */
  close?: string;
  /** True if it matches just what the query does. The index knows no punctuation. */
  exact: boolean;
}

/** @returns nothing if the index cannot narrow the query down. */
export function expressionOf(db: DatabaseSync, { terms, mode }: Query): Expression | undefined {
  const conditions: string[] = [];
  let exact = true;
  for (const term of terms) {
    const words = wordsOf(term);
    const condition = words.length === 0 ? undefined : mode === "term" ? phrase(words) : withOpenEnds(db, words);
    if (condition === NOTHING) return { match: NOTHING, exact: true };
    if (condition) conditions.push(condition);
    exact &&= condition !== undefined && words[0] === term;
  }
  if (conditions.length === 0) return undefined;
  const close = mode === "term" && conditions.length > 1 ? `NEAR(${conditions.join(" ")}, 5)` : undefined;
  return { match: conditions.join(" AND "), close, exact };
}

/** The phrase, where its first word may be the end of a longer one and its last the start of one. */
function withOpenEnds(db: DatabaseSync, words: string[]): string | undefined {
  if (words.length === 1) return anyOf(wordsHolding(db, words[0]!, MAX_ALTERNATIVES)?.map((word) => [word]));
  const inner = words.slice(1, -1);
  const firsts = wordsHolding(db, `${words[0]}\n`, MAX_ALTERNATIVES);
  if (firsts?.length === 0) return NOTHING;
  const lasts = wordsHolding(db, `\n${words.at(-1)}`, MAX_ALTERNATIVES);
  if (firsts && lasts && firsts.length * lasts.length <= MAX_ALTERNATIVES) {
    return anyOf(firsts.flatMap((first) => lasts.map((last) => [first, ...inner, last])));
  }
  const sides = [anyOf(firsts?.map((first) => [first, ...inner])), anyOf(lasts?.map((last) => [...inner, last]))];
  if (sides.includes(NOTHING)) return NOTHING;
  return sides.filter((side) => side !== undefined).join(" AND ") || (inner.length > 0 ? phrase(inner) : undefined);
}

function anyOf(phrases?: string[][]): string | undefined {
  return phrases && (phrases.length === 0 ? NOTHING : `(${phrases.map(phrase).join(" OR ")})`);
}

function phrase(words: string[]): string {
  return `"${words.join(" ")}"`;
}
