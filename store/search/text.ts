/** What search takes a message's text, its letters and its words to be. The index and the matcher share it. */
import { stripVTControlCharacters } from "node:util";

const SCRIPTS_WITHOUT_SPACES = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"];
/** A character that counts as a word by itself. Korean has spaces, but its words run on into their particles. */
const LONER = `[\\p{Extended_Pictographic}${SCRIPTS_WITHOUT_SPACES.map((script) => `\\p{scx=${script}}`).join("")}]`;
const LETTER = "[[\\p{L}\\p{N}\\p{M}]--\\p{Variation_Selector}]";

const LONERS = new RegExp(LONER, "gv");
const SEPARATORS = new RegExp(`[^${LETTER}\\p{Extended_Pictographic}]`, "gv");
const INSIDE_WORD = new RegExp(`(?<=[${LETTER}--${LONER}])(?=[${LETTER}--${LONER}])`, "yv");
const BEYOND_ASCII = /[\x80-\uffff]+/g;
/** Some agents put what a hook said inside the prompt or the tool result that it came with. */
const CONTEXT_BLOCK = /<tma1-context>\r?\n[^]{0,4000}?<\/tma1-context>/g;

/** A message as a person reads it: no colours, and a tool's arguments without the JSON around them. */
export function readableText({ messageType, content }: { messageType: string; content: string }): string {
  const text = messageType === "tool_use" ? argumentValues(content) : content;
  return (text.includes("\x1b") ? stripVTControlCharacters(text) : text).replace(CONTEXT_BLOCK, " ").normalize();
}

function argumentValues(json: string): string {
  const values = (value: unknown): unknown[] =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(values) : [value];
  try {
    return values(JSON.parse(json)).join("\n");
  } catch {
    return json;
  }
}

/** Takes letter case away. Every character keeps its offset. */
export function foldCase(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Text in which a word is a run of ASCII letters and digits, in either case, and of anything beyond ASCII, folded. */
export function setWordsApart(text: string): string {
  return text.replace(BEYOND_ASCII, (run) => foldCase(run).replace(SEPARATORS, " ").replace(LONERS, " $& "));
}

export function wordsOf(folded: string): string[] {
  return setWordsApart(folded).match(/[a-z0-9\x80-\uffff]+/g) ?? [];
}

export function isInsideWord(text: string, offset: number): boolean {
  INSIDE_WORD.lastIndex = offset;
  return INSIDE_WORD.test(text);
}
