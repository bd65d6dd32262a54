import type { BuildError } from "./errors/error_reader.ts";
import { locateError } from "./errors/locate_error.ts";
import type { Step, Stream } from "./step.ts";

const MAX_ERRORS = 200;
const COMPLAINT = /(?:error|exception|fatal|panic)(?:\[\w+\]| TS\d+)?: *\S/i;

/** What has gone wrong in one run of a command, or in one rebuild of a watcher. */
export class Round {
  readonly files: string[] = [];
  readonly #seen = new Set<string>();
  #firstError?: string;
  #firstComplaint?: string;
  readonly #lastLine: Partial<Record<Stream, string>> = {};

  /** @param startedAt is absent for a watcher that does not announce its rebuilds. */
  constructor(private readonly cwd: string, readonly startedAt?: number) {}

  noteLine(stream: Stream, line: string): void {
    if (line !== "") this.#lastLine[stream] = line;
    if (this.#firstComplaint === undefined && COMPLAINT.test(line)) this.#firstComplaint = line;
  }

  /** @returns nothing for an error that was already reported, or past the limit. */
  noteError(stream: Stream, error: BuildError): Step | undefined {
    const { message, line: lineNo } = error;
    if (this.#seen.size >= MAX_ERRORS || this.#seen.has(message)) return undefined;
    const filePath = locateError(error, this.cwd);
    this.#seen.add(message);
    this.#firstError ??= message;
    this.files.push(filePath);
    return { eventType: "output", severity: "error", stream, message, filePath, lineNo };
  }

  /** Only a failure makes the other lines evidence: then the likeliest one is quoted. */
  result(exitCode: number): Step {
    const step = { eventType: "completed", stream: "exit", exitCode } as const;
    if (exitCode === 0) return { ...step, severity: "info" };
    const cause = this.#firstError ?? this.#firstComplaint ?? this.#lastLine.stderr ?? this.#lastLine.stdout;
    return { ...step, severity: "error", message: cause?.trim() };
  }
}
