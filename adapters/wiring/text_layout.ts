/** Ways to add text to a file and to take it out again, which leave every other byte as it was. */

export type Range = readonly [start: number, end: number];

export function splice(text: string, [start, end]: Range, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** `addition` with the line ends that `text` uses. */
export function inLineEndsOf(text: string, addition: string): string {
  return text.includes("\r\n") ? addition.replaceAll("\n", "\r\n") : addition;
}

/** Adds a paragraph at the end, after an empty line. The text ends in a line break only if it did before. */
export function appendParagraph(text: string, paragraph: string): string {
  if (text === "") return `${paragraph}\n`;
  const end = text.length - (/\r?\n$/.exec(text)?.[0].length ?? 0);
  return splice(text, [end, end], inLineEndsOf(text, `\n\n${paragraph}`));
}

/** Removes a range. If it is whole lines, up to `breaks` line breaks before it go too, or after it at the very top. */
export function removeLines(text: string, [start, end]: Range, breaks: number): string {
  const before = text.slice(0, start);
  const after = text.slice(end);
  if (before === "") return after.replace(new RegExp(`^(\\r?\\n){1,${breaks}}`), "");
  return /^(\r?\n|$)/.test(after) ? before.replace(new RegExp(`(\\r?\\n){1,${breaks}}$`), "") + after : before + after;
}
