/** Characters that move the cursor, start an escape sequence, or reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const UNSAFE_IN_LINES = new RegExp(`[${UNSAFE.source}--\\n]`, "gv");
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Recorded text as one line that a terminal only displays. */
export function terminalLine(text: string): string {
  return text.replace(UNSAFE, escaped);
}

/** The same, but with its lines kept. JSON stays the same JSON. */
export function terminalText(text: string): string {
  return text.replace(UNSAFE_IN_LINES, escaped);
}

function escaped(char: string): string {
  return SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
