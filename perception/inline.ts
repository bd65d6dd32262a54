// deno-lint-ignore no-control-regex
const TERMINAL_ESCAPE = /\x1b\[[0-9;?]*[a-z]/gi;

export function withoutEscapes(text: string): string {
  return text.replace(TERMINAL_ESCAPE, "");
}

/** Recorded text as part of one line, at most `limit` long, unable to close a tag or open one that a model trusts. */
export function inline(text: string, limit: number): string {
  const flat = withoutEscapes(text)
    .replace(/\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/<(?= ?(\/|tma1|system))/gi, "‹")
    .trim();
  return (flat.length > limit ? `${flat.slice(0, limit - 1)}…` : flat).toWellFormed();
}
