import { type Range, splice } from "./text_layout.ts";
import type { Memo } from "./wiring.ts";

/** The keys and list positions that lead to a value. */
export type KeyPath = readonly (string | number)[];

/** Edits a kind of configuration file in place: `remove` after `add` gives back the text, comments and all. */
export interface ConfigFormat {
  /** @throws naming the line of a syntax error. */
  parse(text: string): unknown;
  /** Adds a value where there is none, along with any tables and lists that lead to it. */
  add(text: string, path: KeyPath, value: unknown): string;
  replace(text: string, path: KeyPath, value: unknown): string;
  remove(text: string, path: KeyPath): string;
  /** Where a value is written, if it is written in one piece. */
  rangeOf(text: string, path: KeyPath): Range | undefined;
}

/** A configuration file under edit. The tables and lists made to hold a value go when it goes; the user's own stay. */
export class ConfigFile {
  #value: unknown;

  constructor(private readonly format: ConfigFormat, public text: string, private readonly memo: Memo) {
    this.#value = format.parse(text);
  }

  get(path: KeyPath): unknown {
    return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], this.#value);
  }

  /** @throws if something on the way to `path` cannot hold the next key. */
  set(path: KeyPath, value: unknown): void {
    if (this.get(path) !== undefined) return this.#rewrite(this.format.replace(this.text, path, value));
    for (const [depth, key] of path.entries()) this.#prepareHolder(path.slice(0, depth), key);
    this.#rewrite(this.format.add(this.text, path, value));
  }

  remove(path: KeyPath): void {
    this.#rewrite(this.format.remove(this.text, path));
    const holder = path.slice(0, -1);
    if (!isEmpty(this.get(holder))) return;

    const original = this.memo[emptyKey(holder)];
    delete this.memo[emptyKey(holder)];
    const range = this.format.rangeOf(this.text, holder);
    const blank = range !== undefined && isBlank(this.text.slice(...range));
    if (original === undefined && holder.length > 0 && (blank || !range)) this.remove(holder);
    else if (original && blank) this.#rewrite(splice(this.text, range, original));
  }

  #prepareHolder(path: KeyPath, key: string | number): void {
    const holder = this.get(path);
    if (holder === undefined) return;
    const needsList = typeof key === "number";
    if (typeof holder !== "object" || holder === null || Array.isArray(holder) !== needsList) {
      const name = path.length > 0 ? `"${path.join(".")}"` : "its content";
      throw new Error(`${name} should be ${needsList ? "a list" : "a set of keys and values"}`);
    }
    if (isEmpty(holder)) {
      const range = this.format.rangeOf(this.text, path);
      this.memo[emptyKey(path)] = range && isBlank(this.text.slice(...range)) ? this.text.slice(...range) : "";
    }
  }

  /** Parsing each result means that a faulty edit stops here, before it reaches the disk. */
  #rewrite(text: string): void {
    this.#value = this.format.parse(text);
    this.text = text;
  }
}

/** Whether a text holds nothing, or an empty table or list without a comment. */
export function isBlank(text: string): boolean {
  return /^\s*([{[]\s*[}\]]\s*)?$/.test(text);
}

function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

function emptyKey(path: KeyPath): string {
  return `empty ${JSON.stringify(path)}`;
}
