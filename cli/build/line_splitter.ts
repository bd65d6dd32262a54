import { stripVTControlCharacters } from "node:util";

const MAX_LINE = 2_000;
/** Room for the colour codes of a line that is kept whole. */
const MAX_RAW_LINE = 4 * MAX_LINE;

/** Turns a stream's bytes into lines as a terminal would leave them: no colours, and only a progress bar's last state. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  #partial = "";

  constructor(private readonly onLine: (line: string) => void) {}

  push(chunk: Uint8Array): void {
    const lines = (this.#partial + this.#decoder.decode(chunk, { stream: true })).split("\n");
    this.#partial = lastDrawn(lines.pop()!);
    for (const line of lines) this.#emit(line);
  }

  end(): void {
    if (this.#partial !== "") this.#emit(this.#partial);
    this.#partial = "";
  }

  #emit(raw: string): void {
    const line = lastDrawn(raw);
    this.onLine((line.includes("\x1b") ? stripVTControlCharacters(line) : line).slice(0, MAX_LINE).trimEnd());
  }
}

/** What follows the last carriage return that has anything after it. */
function lastDrawn(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\r") end--;
  const start = end === 0 ? 0 : text.lastIndexOf("\r", end - 1) + 1;
  const shown = text.slice(start, Math.min(end, start + MAX_RAW_LINE));
  return end < text.length ? `${shown}\r` : shown;
}
