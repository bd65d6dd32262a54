/** Where a secret lies in a text. It never splits a backslash escape, and never holds the quote that ends a string. */
export interface Finding {
  start: number;
  end: number;
  kind: string;
}

export const MARK_START = "[REDACTED:";

/** Where a global pattern next matches, or the end of the text. */
export function nextIndex(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
