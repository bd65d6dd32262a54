import { Buffer } from "node:buffer";

/** Longer lines are counted as broken and skipped. */
export const MAX_LINE_BYTES = 64 << 20;

/** Either ends a line, as no writer of JSON lines leaves one bare inside a value. */
const [LINE_FEED, CARRIAGE_RETURN] = [0x0a, 0x0d];

interface Line {
  /** Absent for a line that is too long to keep. */
  bytes?: Uint8Array;
  /** With its newline. */
  length: number;
  ended: boolean;
}

/** The lines that end in each block, and last the one that has not ended. */
export async function* splitLines(blocks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncGenerator<Line[]> {
  let parts: Uint8Array[] = [];
  let length = 0;
  const add = (part: Uint8Array): void => {
    length += part.length;
    if (length > MAX_LINE_BYTES) parts = [];
    else parts.push(part);
  };
  const take = (ended: boolean): Line => {
    const line = { bytes: parts.length > 1 ? Buffer.concat(parts) : parts[0], length, ended };
    parts = [];
    length = 0;
    return line;
  };

  for await (const block of blocks) {
    const lines: Line[] = [];
    let start = 0;
    for (const end of lineEnds(block)) {
      add(block.subarray(start, end));
      lines.push(take(true));
      start = end;
    }
    if (start < block.length) add(block.subarray(start));
    yield lines;
  }
  if (length > 0) yield [take(false)];
}

function lineEnds(block: Uint8Array): number[] {
  const bytes = Buffer.from(block.buffer, block.byteOffset, block.length);
  const newline = bytes.includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN;
  const ends = [];
  for (let end = 0; (end = bytes.indexOf(newline, end) + 1) > 0;) ends.push(end);
  return ends;
}
