import { existsSync } from "node:fs";
import { log } from "../../shared/log.ts";
import { redactValue } from "../../shared/redact.ts";

const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 10 * 60_000;
const MAX_LISTED = 20;

/** The transcripts whose last reading failed. A lock goes away by itself, so each is tried again, ever less often. */
export class UnreadableFiles {
  readonly #failures = new Map<string, { error: string; stamp: string; restMs: number; retryAt: number }>();

  /** Takes the outcome of a reading. An agent may delete its file at any moment, which is no failure. */
  note(path: string, stamp: string, error: string | undefined): void {
    if (error === undefined || !existsSync(path)) return void this.#failures.delete(path);
    const earlier = this.#failures.get(path);
    if (!earlier) log("warn", "Cannot read a transcript", { path, error });
    const restMs = earlier?.stamp === stamp ? Math.min(2 * earlier.restMs, LONGEST_REST_MS) : FIRST_REST_MS;
    this.#failures.set(path, { error, stamp, restMs, retryAt: performance.now() + restMs });
  }

  /** Whether the file is as it was when it failed, and it is too soon to try again. */
  isResting(path: string, stamp: string): boolean {
    const failure = this.#failures.get(path);
    return failure?.stamp === stamp && performance.now() < failure.retryAt;
  }

  due(): string[] {
    const now = performance.now();
    return [...this.#failures].flatMap(([path, { retryAt }]) => retryAt <= now ? path : []);
  }

  list(): { path: string; error: string }[] {
    const listed = [];
    for (const [path, { error }] of this.#failures) {
      if (!existsSync(path)) this.#failures.delete(path);
      else if (listed.push(redactValue({ path, error })) === MAX_LISTED) break;
    }
    return listed;
  }
}
