import pLimit, { type LimitFunction } from "p-limit";
import { QueryError, type QueryResult } from "../../store/published/query_result.ts";
import { runQuery } from "../../store/published/run_query.ts";
import type { Store } from "../../store/store.ts";

const MAX_ROWS = 100_000;
const MAX_RESULT_CHARS = 32 << 20;
const MAX_STATEMENT_CHARS = 100_000;
const DEADLINE_MS = 15_000;

/** Runs users' statements, a few at a time and within the limits. */
export class UserSql {
  readonly #limit: LimitFunction;

  constructor(private readonly store: Store, concurrency: number, private readonly deadlineMs = DEADLINE_MS) {
    this.#limit = pLimit(concurrency);
  }

  set concurrency(statements: number) {
    this.#limit.concurrency = statements;
  }

  /** The deadline includes the wait for a turn. @throws {QueryError} */
  async run(text: string, maxRows = MAX_ROWS): Promise<QueryResult> {
    if (text.length > MAX_STATEMENT_CHARS) {
      throw new QueryError("refused", `A statement may be at most ${MAX_STATEMENT_CHARS} characters long.`);
    }
    const limits = { maxRows: Math.min(maxRows, MAX_ROWS), maxChars: MAX_RESULT_CHARS };
    const deadline = new AbortController();
    const reason = `The statement was stopped after ${this.deadlineMs / 1000} s. Narrow it, for example by time.`;
    const timer = setTimeout(() => deadline.abort(new QueryError("deadline", reason)), this.deadlineMs);
    try {
      return await this.#limit(() =>
        this.store.engine.userSession((session) => runQuery(session, text, limits, this.store.prices), deadline.signal)
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
