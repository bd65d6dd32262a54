import { language, LANGUAGES, locale } from "./preferences.ts";

type Wordings = readonly [english: string, chinese: string, spanish: string];

type Placeholders<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholders<Rest> : never;

type Strings<Entries extends Record<string, Wordings>> = {
  readonly [Key in keyof Entries]: [Placeholders<Entries[Key][0]>] extends [never] ? string
    : (values: Record<Placeholders<Entries[Key][0]>, string | number>) => string;
};

/**
 * Texts in English, Chinese and Spanish. A component that reads one follows the language, so read them while rendering.
 * A text with `{placeholders}` becomes a function, and `singular|plural` is chosen by its `count`.
 *
 * @example
 * const t = strings({ calls: ["{count} call|{count} calls", "{count} 次调用", "{count} llamada|{count} llamadas"] });
 * t.calls({ count: 1200 }); // "1,200 calls"
 */
export function strings<const Entries extends Record<string, Wordings>>(entries: Entries): Strings<Entries> {
  const texts = {};
  for (const [key, wordings] of Object.entries(entries)) {
    Object.defineProperty(texts, key, {
      get(): unknown {
        const text = wordings[LANGUAGES.indexOf(language.value)]!;
        return /\{.*\}/.test(wordings[0]) ? (values: Record<string, string | number>) => fill(text, values) : text;
      },
    });
  }
  return texts as Strings<Entries>;
}

function fill(text: string, values: Record<string, string | number>): string {
  const [singular = "", plural = singular] = text.split("|");
  return (values.count === 1 ? singular : plural).replace(
    /\{(\w+)\}/g,
    (_, name) => values[name]?.toLocaleString(locale()) ?? "",
  );
}
