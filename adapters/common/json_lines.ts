import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createZstdDecompress } from "node:zlib";
import type { Event } from "../../perception/events.ts";
import { attempt } from "../../shared/attempt.ts";
import { digest } from "../../shared/digest.ts";
import { parseJson } from "../../shared/parse_json.ts";
import type { TranscriptChunk } from "../adapter.ts";
import { splitLines } from "./split_lines.ts";

const READ_BYTES = 1 << 20;
/** How much of each end of what was read is compared, to notice a file that was rewritten. */
const SEAL_BYTES = 512;

export interface LineFormat<State> {
  /** What the parser remembers from line to line. It is saved with the offset, so it must be small, plain JSON. */
  start(path: string): State;
  /**
   * `offset` is where the line starts in the file.
   *
   * @returns undefined for a type of line that the format does not know.
   * @throws if the line is not what its type promises.
   */
  parse(line: unknown, state: State, offset: number): Event[] | undefined;
}

interface Cursor<State> {
  offset: number;
  seal: string;
  state: State;
}

const decoder = new TextDecoder();

/** Reads a file of JSON lines, or its `.zst`, from where `cursor` left off; from its start if it was rewritten since. */
export async function* readJsonLines<State>(
  format: LineFormat<State>,
  path: string,
  cursor?: string,
): AsyncGenerator<TranscriptChunk> {
  const compressed = path.endsWith(".zst");
  using file = Deno.openSync(path);
  const sealAt = (offset: number): string => seal(file, compressed ? file.statSync().size : offset);

  const saved: Cursor<State> | undefined = cursor === undefined ? undefined : JSON.parse(cursor);
  const { offset: from, state } = saved && saved.seal === sealAt(saved.offset)
    ? saved
    : { offset: 0, state: format.start(path) };

  let offset = from;
  const blocks = compressed ? decompress(path, file.statSync().size, from) : readFrom(file, from);
  for await (const lines of splitLines(blocks)) {
    const chunk = { events: [] as Event[], first: offset === 0, bytes: 0, broken: 0, unknown: 0 };
    for (const line of lines) {
      const text = line.bytes && decoder.decode(line.bytes);
      const value = text === undefined ? undefined : attempt(() => parseJson(text));
      // The writer may be halfway through the last line. A whole object cannot be the start of a longer one.
      if (!line.ended && typeof value !== "object") break;
      try {
        if (value !== undefined) {
          const events = format.parse(value, state, offset);
          if (!events) chunk.unknown++;
          else for (const event of events) chunk.events.push(event);
        } else if (text?.trim() !== "") chunk.broken++;
      } catch {
        chunk.broken++;
      }
      offset += line.length;
      chunk.bytes += line.length;
    }
    if (chunk.bytes > 0) yield { ...chunk, cursor: JSON.stringify({ offset, seal: sealAt(offset), state }) };
  }
}

function seal(file: Deno.FsFile, end: number): string {
  const size = Math.min(SEAL_BYTES, end);
  const ends = new Uint8Array(2 * size);
  [0, end - size].forEach((position, index) => {
    file.seekSync(position, Deno.SeekMode.Start);
    file.readSync(ends.subarray(index * size, (index + 1) * size));
  });
  return digest(ends);
}

function* readFrom(file: Deno.FsFile, position: number): Generator<Uint8Array> {
  const { size } = file.statSync();
  while (position < size) {
    const block = new Uint8Array(Math.min(READ_BYTES, size - position));
    file.seekSync(position, Deno.SeekMode.Start);
    const count = file.readSync(block);
    if (count === null) return;
    position += count;
    yield block.subarray(0, count);
  }
}

async function* decompress(path: string, size: number, skip: number): AsyncGenerator<Uint8Array> {
  // A decompressor stops at the end of its frame, and a file may have several.
  for (let start = 0; start < size;) {
    const frame = createZstdDecompress({ chunkSize: READ_BYTES });
    // An error reaches the loop, so the callback has nothing to do.
    for await (const block of pipeline(createReadStream(path, { start }), frame, () => {})) {
      if (skip < block.length) yield block.subarray(Math.max(skip, 0));
      skip -= block.length;
    }
    start += frame.bytesWritten || size;
  }
}
