import type { Span } from "./query.ts";

const CONTEXT_CHARS = 120;
/** How far apart the matches in one snippet may start. */
const REACH = 160;

export interface Excerpt {
  text: string;
  highlights: { start: number; end: number }[];
}

/** One line around the place where most of the terms stand together. `spans` is in order and not empty. */
export function excerptOf(text: string, spans: Span[]): Excerpt {
  const { start: first, end: last } = densest(spans);
  const from = Math.max(0, first - CONTEXT_CHARS);
  const to = Math.min(text.length, last + CONTEXT_CHARS);

  const excerpt: Excerpt = { text: from > 0 ? "…" : "", highlights: [] };
  let at = from;
  for (const { start, end } of spans) {
    if (start < at || end > to) continue;
    const before = oneLine(text.slice(at, start));
    excerpt.text += at === from ? before.trimStart() : before;
    const match = oneLine(text.slice(start, end));
    excerpt.highlights.push({ start: excerpt.text.length, end: excerpt.text.length + match.length });
    excerpt.text += match;
    at = end;
  }
  excerpt.text += oneLine(text.slice(at, to)).trimEnd() + (to < text.length ? "…" : "");
  return excerpt;
}

function densest(spans: Span[]): { start: number; end: number } {
  let best = { start: 0, end: 0, terms: 0 };
  for (const [at, { start }] of spans.entries()) {
    const ends = new Map<number, number>();
    for (let next = at; next < spans.length && spans[next]!.start - start <= REACH; next++) {
      if (!ends.has(spans[next]!.term)) ends.set(spans[next]!.term, spans[next]!.end);
    }
    if (ends.size > best.terms) best = { start, end: Math.max(...ends.values()), terms: ends.size };
  }
  return best;
}

/** Also drops half a character that a cut has left. */
function oneLine(text: string): string {
  return text.replace(/\p{Cs}/gu, "").replace(/[\s\p{Cc}]+/gu, " ");
}
