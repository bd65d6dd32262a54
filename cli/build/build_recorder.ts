import { basename } from "node:path";
import { errorFinder } from "./errors/error_finder.ts";
import { LineSplitter } from "./line_splitter.ts";
import { OutputBatcher } from "./output_batcher.ts";
import { Round } from "./round.ts";
import type { Step, Stream } from "./step.ts";
import { watcherSign } from "./watcher_sign.ts";

/** A rebuild's errors may follow its verdict, or arrive late on the other stream. */
const VERDICT_DELAY_MS = 200;

export interface RecorderOptions {
  cwd: string;
  watch: boolean;
  debounceMs: number;
  /** Whether a line may be stored. */
  keeps(line: string): boolean;
}

/** Turns a command's output into steps: batches of lines, errors with their place, and each result. */
export class BuildRecorder {
  readonly #batchers: OutputBatcher[] = [];
  readonly #splitters: Record<Stream, LineSplitter>;
  readonly #flusher: ReturnType<typeof setInterval>;
  readonly #startedAt = Date.now();
  /** The watchers whose last rebuild failed. One command may run several, and passes only when all do. */
  readonly #failing = new Set<string>();
  #failingFiles: string[] = [];
  #round: Round;
  #verdict?: { timer: ReturnType<typeof setTimeout>; at: number };

  constructor(private readonly options: RecorderOptions, private readonly send: (step: Step) => void) {
    this.#splitters = { stdout: this.#splitter("stdout"), stderr: this.#splitter("stderr") };
    this.#flusher = setInterval(() => this.#flush(), options.debounceMs);
    this.#round = new Round(options.cwd, this.#startedAt);
    send({ eventType: "started", severity: "info" });
  }

  push(stream: Stream, chunk: Uint8Array): void {
    this.#splitters[stream].push(chunk);
  }

  finish(exitCode: number): void {
    for (const splitter of Object.values(this.#splitters)) splitter.end();
    clearInterval(this.#flusher);
    clearTimeout(this.#verdict?.timer);
    this.#flush();
    this.send({ ...this.#round.result(exitCode), durationMs: Date.now() - this.#startedAt });
  }

  #splitter(stream: Stream): LineSplitter {
    const { watch, keeps } = this.options;
    const batcher = new OutputBatcher(stream, watch, this.send);
    const findErrors = errorFinder();
    this.#batchers.push(batcher);
    return new LineSplitter((line) => {
      if (keeps(line)) {
        batcher.add(line);
        this.#round.noteLine(stream, line);
      }
      for (const error of findErrors(line) ?? []) {
        const step = keeps(error.message) && this.#round.noteError(stream, error);
        if (step) this.send(step);
      }
      if (watch) this.#follow(line);
    });
  }

  #follow(line: string): void {
    const { watcher, sign } = watcherSign(line) ?? {};
    if (!watcher) return;
    if (sign === "started" || sign === "reloaded") this.#conclude();
    if (sign === "reloaded" && !this.#isFixedBy(watcher, line)) return;
    if (sign === "failed") this.#failing.add(watcher);
    else this.#failing.delete(watcher);
    if (sign !== "failed" && this.#failing.size > 0) return;

    if (sign !== "started") {
      this.#verdict ??= { timer: setTimeout(() => this.#conclude(), VERDICT_DELAY_MS), at: Date.now() };
    } else if (this.#round.startedAt !== this.#startedAt) {
      this.#round = new Round(this.options.cwd, Date.now());
      this.send({ eventType: "started", severity: "info", watching: true });
    }
  }

  /** A dev server never says that an error is gone. It reloads the file, and repeats the error if it is not. */
  #isFixedBy(watcher: string, reload: string): boolean {
    const files = this.#failingFiles;
    return this.#failing.has(watcher) && (files.length === 0 || files.some((file) => reload.includes(basename(file))));
  }

  #conclude(): void {
    if (!this.#verdict) return;
    clearTimeout(this.#verdict.timer);
    this.#flush();
    const { startedAt, files } = this.#round;
    const durationMs = startedAt === undefined ? undefined : this.#verdict.at - startedAt;
    this.send({ ...this.#round.result(this.#failing.size > 0 ? 1 : 0), durationMs, watching: true });
    this.#verdict = undefined;
    this.#failingFiles = files;
    this.#round = new Round(this.options.cwd);
  }

  #flush(): void {
    for (const batcher of this.#batchers) batcher.flush();
  }
}
