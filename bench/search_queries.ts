import type { Tma1 } from "../tests/support/server.ts";
import type { History } from "./history/mod.ts";

const EACH = 20;

/** Queries of each kind that people type, taken from messages all over the history. */
export async function queriesFor(tma1: Tma1, { rareTerm }: History): Promise<Record<string, string[]>> {
  const sample = async (type: string): Promise<string[]> =>
    (await tma1.query(`
      SELECT left(content, 1500) AS text FROM tma1_messages
      WHERE message_type = '${type}' AND length(content) > 200 ORDER BY md5(CAST(ts AS VARCHAR)), text LIMIT 400`))
      .map(({ text }: { text: string }) => text);
  const [prose, output] = [await sample("assistant"), await sample("tool_result")];
  const taken = (texts: string[], pattern: RegExp): string[] =>
    [...new Set(texts.flatMap((text) => pattern.exec(text)?.[0] ?? []))].slice(0, EACH);
  const words = taken(prose, /\b[a-z]{8,}\b/);
  return {
    "one word": [rareTerm, ...words.slice(1)],
    "a very common word": "the error test file value result name type data user".split(" "),
    "three words": taken(prose, /\b[a-z]{4,} [a-z]{4,} [a-z]{4,}\b/).map((text) => text.split(" ").reverse().join(" ")),
    "a phrase": taken(prose.toReversed(), /\b[a-z]+ [a-z]+ [a-z]+\b/).map((text) => `"${text}"`),
    "an identifier": taken(output, /\b[a-z]+[A-Z]\w+\.\w+/),
    "a path": taken(output, /src\/\w+\/\w+\.ts/),
    "part of a word": taken(output, /\b[a-z]{6,}[A-Z][a-z]{6,}\b/).map((word) => word.slice(2, -1)),
    "nothing to find": words.map((word, at) => at % 2 ? `${word}qq` : `src/${word}/missing_${at}.ts`),
  };
}
