import { appendFileSync, mkdirSync, utimesSync } from "node:fs";
import { dirname } from "node:path";

const FLUSH_CHARS = 1 << 20;

/** A file of JSON lines that is being written. */
export class Transcript {
  /** What it holds so far. A few characters take more than one byte. */
  chars = 0;
  #unwritten = "";

  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true });
  }

  add(line: object): void {
    const text = `${JSON.stringify(line)}\n`;
    this.chars += text.length;
    if ((this.#unwritten += text).length > FLUSH_CHARS) this.#flush();
  }

  close(modifiedAt: number): void {
    this.#flush();
    utimesSync(this.path, new Date(modifiedAt), new Date(modifiedAt));
  }

  #flush(): void {
    appendFileSync(this.path, this.#unwritten);
    this.#unwritten = "";
  }
}
