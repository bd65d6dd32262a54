import type { Step, Stream } from "./step.ts";

const BATCH_LINES = 50;
const BATCH_CHARS = 8_000;
const LINES_PER_MINUTE = 10_000;

/** Gathers one stream's lines into batches. Of a flood it keeps the start, the end and a count of the rest. */
export class OutputBatcher {
  #lines: string[] = [];
  #chars = 0;
  #leftOut = 0;
  #allowance = LINES_PER_MINUTE;
  #allowedAt = performance.now();

  /** @param timed whether batches wait for `flush`, however many lines they hold. */
  constructor(
    private readonly stream: Stream,
    private readonly timed: boolean,
    private readonly send: (step: Step) => void,
  ) {}

  add(line: string): void {
    this.#lines.push(line);
    this.#chars += line.length + 1;
    if (this.#allowance > 0) {
      if (this.#chars >= BATCH_CHARS || (!this.timed && this.#lines.length >= BATCH_LINES)) this.flush();
      return;
    }
    while (this.#lines.length > BATCH_LINES || this.#chars > BATCH_CHARS) {
      this.#chars -= this.#lines.shift()!.length + 1;
      this.#leftOut++;
    }
  }

  flush(): void {
    if (performance.now() - this.#allowedAt >= 60_000) {
      [this.#allowance, this.#allowedAt] = [LINES_PER_MINUTE, performance.now()];
    }
    if (this.#lines.length === 0) return;
    const note = this.#leftOut > 0 ? [`[${this.#leftOut} lines not stored]`] : [];
    const message = [...note, ...this.#lines].join("\n");
    this.send({
      eventType: "output",
      severity: this.stream === "stderr" ? "warning" : "info",
      stream: this.stream,
      message,
    });
    this.#allowance -= this.#lines.length;
    [this.#lines, this.#chars, this.#leftOut] = [[], 0, 0];
  }
}
