import { UserError } from "../../shared/errors.ts";
import { foldCase, isInsideWord } from "./text.ts";

const MAX_CHARS = 1000;
const MAX_SPANS = 50;
/** Quotes make a phrase only where they stand around whole words. Any others are text, as in `run("x")`. */
const TERM = /(?<!\S)["“]\s*([^"“”\s][^"“”]*)["”](?!\S)|\S+/g;

export type MatchMode = "term" | "substring";

export interface Query {
  /** Words and phrases, case-folded and with single spaces. A message must hold them all. */
  terms: string[];
  /** In `term` mode a match neither starts nor ends inside a word. */
  mode: MatchMode;
}

export interface Span {
  start: number;
  end: number;
  /** Which of the query's terms stands there. */
  term: number;
}

/** @throws {UserError} for a query that is empty or too long. */
export function parseTerms(text: string): string[] {
  if (text.length > MAX_CHARS) throw new UserError(`A query can have at most ${MAX_CHARS} characters.`);
  const terms = foldCase(text.toWellFormed().normalize()).matchAll(TERM)
    .map(([whole, phrase]) => (phrase ?? whole).trim().replace(/\s+/g, " "));
  const distinct = [...new Set(terms)];
  if (distinct.length === 0) throw new UserError("The query is empty. Give the words to look for.");
  return distinct;
}

/** The last word on what matches. @returns what finds where the terms stand in a text, if they all do. */
export function matcherOf({ terms, mode }: Query): (text: string) => Span[] | undefined {
  const patterns = terms.map((term) => new RegExp(term.split(" ").map(RegExp.escape).join("\\s+"), "g"));
  return (text) => {
    const folded = foldCase(text);
    const spans: Span[] = [];
    for (const [term, pattern] of patterns.entries()) {
      const before = spans.length;
      pattern.lastIndex = 0;
      for (let found; spans.length - before < MAX_SPANS && (found = pattern.exec(folded));) {
        const [start, end] = [found.index, pattern.lastIndex];
        if (mode === "term" && (isInsideWord(folded, start) || isInsideWord(folded, end))) {
          pattern.lastIndex = start + 1;
        } else spans.push({ start, end, term });
      }
      if (spans.length === before) return undefined;
    }
    return spans.sort((a, b) => a.start - b.start || b.end - a.end);
  };
}
