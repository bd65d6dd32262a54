import { type Finding, MARK_START } from "./finding.ts";

const EDGE = /-----(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** A piece of base64, without the letters of an escape before it. */
const BASE64 = /\\+(?:u[\da-fA-F]{4}|[^\\])?|([A-Za-z\d+/=]+)/g;

/** A piece this long is a line of a key. */
const LINE = 32;
/** What may lie between two lines: a line number, a diff's sign, quotes, or the headers of an encrypted key. */
const MAX_GAP = 100;
const LINE_BREAK = /^(?:[\s\d"',+|→#>*-]|\\+[nrt"])+$/;
const MAX_KEY_LENGTH = 65_536;

type Range = Pick<Finding, "start" | "end">;

/** Finds PEM and PGP private keys, also where the beginning or the end is cut off. A header with no key is left. */
export function findPrivateKeys(text: string, findings: Finding[]): void {
  if (!text.includes("PRIVATE KEY")) return;
  const edges = [...text.matchAll(EDGE)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    begins: match[1] === "BEGIN",
  }));
  for (let index = 0; index <= edges.length; index++) {
    const [before, after] = [edges[index - 1], edges[index]];
    const begin = before?.begins ? before : undefined;
    const end = after?.begins === false ? after : undefined;
    const [from, to] = [before?.end ?? 0, after?.start ?? text.length];
    const forward = begin ? linesFrom(text, begin, piecesOf(text, from, Math.min(to, from + MAX_KEY_LENGTH))) : [];
    const backward = end ? linesFrom(text, end, piecesOf(text, Math.max(from, to - MAX_KEY_LENGTH), to).reverse()) : [];
    for (const lines of [forward, backward.reverse()]) addJoined(text, lines, findings);
  }
}

function piecesOf(text: string, from: number, to: number): Range[] {
  return text.slice(from, to).matchAll(BASE64).filter((match) => match[1] !== undefined)
    .map((match) => ({ start: from + match.index, end: from + match.index + match[0].length })).toArray();
}

/** The edge and the lines that lead away from it. */
function linesFrom(text: string, edge: Range, pieces: Range[]): Range[] {
  const lines = [edge];
  for (const piece of pieces) {
    const last = lines.at(-1)!;
    const gap = text.slice(Math.min(last.end, piece.end), Math.max(last.start, piece.start));
    if (gap.length > MAX_GAP || gap.includes(MARK_START)) break;
    if (piece.end - piece.start >= LINE || isShortLine(text, piece, gap)) lines.push(piece);
  }
  return lines.length > 1 ? lines : [];
}

/** The last line of a key, or one that was cut short. Its mix of cases and digits tells it from a word. */
function isShortLine(text: string, { start, end }: Range, gap: string): boolean {
  const piece = text.slice(start, end);
  return LINE_BREAK.test(gap) && piece.length >= 4 && /.[A-Z]/.test(piece) && /[a-z\d=]/.test(piece);
}

/** Joins neighbours into one finding unless a quote lies between them. */
function addJoined(text: string, lines: Range[], findings: Finding[]): void {
  let open: Finding | undefined;
  for (const { start, end } of lines) {
    if (open && !text.slice(open.end, start).includes('"')) open.end = end;
    else findings.push(open = { start, end, kind: "private_key" });
  }
}
