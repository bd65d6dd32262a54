/**
 * Judges a statement by its words. What runs is put together again from those words, with no comment and no form of
 * quoting but the plain ones, so GreptimeDB cannot read it in another way. Its read-only user is the second fence.
 */
import { QueryError } from "../published/query_result.ts";

const TOKEN =
  /(?<blank>\s+|--[^\r\n]*|\/\*[^]*?\*\/)|(?:'[^']*')+|(?:"[^"]*")+|(?:`[^`]*`)+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[\p{L}_][\p{L}\d_]*|(?:(?!--|\/\*)[-+*/%<>=!|&^~:])+|[()[\],.;]/iuy;

/** GreptimeDB counts any statement that begins with WITH or SELECT as one that only reads. */
const WRITING_WORDS = new Set(["insert", "update", "delete", "merge", "into"]);
/** The administrative functions are ordinary ones, which a read-only user may call. */
const ADMINISTRATIVE = /^(?:flush_|compact_|gc_|reconcile_|migrate_|build_index|(?:add|remove)_region_)/;
/** A number makes them fill any amount of memory. */
const UNBOUNDED = new Set([
  "repeat",
  "space",
  "lpad",
  "rpad",
  "array_repeat",
  "list_repeat",
  "array_resize",
  "list_resize",
]);
const MAX_MADE_DIGITS = 5;

/** @returns the statement's words. @throws {QueryError} unless they make one statement that only reads. */
export function checkedWords(text: string): string[] {
  const words = wordsOf(text);
  while (words.at(-1) === ";") words.pop();
  if (words.includes(";") || words.length === 0) refuse("Send one statement at a time.");
  if (!/^(?:select|with|values)$/i.test(words.find((word) => word !== "(") ?? "")) refuseWrite();
  words.forEach((word, at) => {
    if (WRITING_WORDS.has(word.toLowerCase())) refuseWrite();
    const name = nameOf(word)?.toLowerCase();
    if (name === undefined || words[at + 1] !== "(") return;
    if (ADMINISTRATIVE.test(name)) refuse(`The function ${name} is not allowed.`);
    if (["range", "generate_series"].includes(name) && !/^(?:from|join)$/i.test(words[at - 1] ?? "")) {
      refuse(`${name} is allowed only as a table, after FROM or JOIN.`);
    }
    if (UNBOUNDED.has(name) && !hasSmallCount(words, at + 1, name === "space" ? 0 : 1)) {
      refuse(`${name} needs a constant count of at most ${MAX_MADE_DIGITS} digits.`);
    }
  });
  return words;
}

/** The table, column or function that a word may name. */
export function nameOf(word: string): string | undefined {
  if (/^["`]/.test(word)) return word.slice(1, -1).replaceAll(word[0]!.repeat(2), word[0]!);
  return /^[\p{L}_]/u.test(word) ? word.toLowerCase() : undefined;
}

/** The places, from `start` to the bracket that closes what is open there, of the words outside any further bracket. */
export function outerPlaces(words: readonly string[], start: number): number[] {
  const places: number[] = [];
  for (let at = start, depth = 0; at < words.length && depth >= 0; at++) {
    if (words[at] === "(" || words[at] === "[") depth++;
    else if (words[at] === ")" || words[at] === "]") depth--;
    else if (depth === 0) places.push(at);
  }
  return places;
}

function hasSmallCount(words: readonly string[], opening: number, argument: number): boolean {
  const before = [opening, ...outerPlaces(words, opening + 1).filter((at) => words[at] === ",")][argument];
  if (before === undefined) return false;
  const [count = "", after = ""] = words.slice(before + 1, before + 3);
  return /^\d+$/.test(count) && count.length <= MAX_MADE_DIGITS && [",", ")"].includes(after);
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (let at = 0; at < text.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text);
    if (!token) throw new QueryError("syntax", `Cannot read the statement from here on: ${text.slice(at, at + 30)}`);
    if (!token.groups!.blank) words.push(token[0]);
  }
  return words;
}

function refuseWrite(): never {
  refuse("Only SELECT, WITH, SHOW and DESCRIBE can run: the store is read-only.");
}

function refuse(reason: string): never {
  throw new QueryError("refused", reason);
}
