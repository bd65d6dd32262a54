import { type DuckDBConnection, type DuckDBInstance, ResultReturnType } from "@duckdb/node-api";
import { messageOf } from "../../shared/errors.ts";
import { metricViews } from "../published/metrics.ts";
import { QueryError, type QueryResult, type SizeLimits } from "../published/query_result.ts";
import type { CheckedStatement, MetricTables, QuerySession } from "../published/session.ts";
import { identifier, raw, type Sql, sql, type SqlValue } from "../sql.ts";
import { query } from "./query.ts";
import { checkStatement } from "./user_query_guard.ts";
import { duckDbJson } from "./user_query_json.ts";
import { CREATE_MACROS } from "./user_query_macros.ts";
import { reword } from "./user_query_reword.ts";
import { readRows } from "./user_query_rows.ts";

/** An interrupt is lost if it comes between two steps, so it is repeated. */
const INTERRUPT_EVERY_MS = 20;
const GRACE_MS = 1000;

/** The sessions in which users' statements run. */
export class UserQueries {
  private macros?: Promise<unknown>;
  private held?: Promise<unknown>;
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(private readonly instance: DuckDBInstance) {}

  get busy(): boolean {
    return this.running.size > 0;
  }

  async run<Result>(work: (session: QuerySession) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    while (this.held) await this.held;
    const stopper = new AbortController();
    const result = this.inSession(work, AbortSignal.any([signal, stopper.signal])).finally(() =>
      this.running.delete(stopper)
    );
    this.running.set(stopper, result);
    return await result;
  }

  /** Runs `work` with no statement beside it: new ones wait, and one that does not end soon is stopped. One at a time. */
  without<Result>(work: () => Promise<Result>, reason: string): Promise<Result> {
    const result = (async () => {
      const timer = setTimeout(() => this.stopAll(reason), GRACE_MS);
      await Promise.allSettled(this.running.values());
      clearTimeout(timer);
      return await work();
    })().finally(() => this.held = undefined);
    this.held = result.catch(() => {});
    return result;
  }

  /** @returns whether any was running. */
  async stopAll(reason: string): Promise<boolean> {
    for (const stopper of this.running.keys()) stopper.abort(new QueryError("execution", reason));
    return (await Promise.allSettled(this.running.values())).length > 0;
  }

  private async inSession<Result>(
    work: (session: QuerySession) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    const connection = await this.instance.connect();
    const interrupter = setInterval(() => signal.aborted && connection.interrupt(), INTERRUPT_EVERY_MS);
    try {
      await (this.macros ??= connection.run(CREATE_MACROS));
      await connection.run("SET search_path = 'memory.published,memory.main,store.main'; SET integer_division = true");
      const result = await work(new DuckDbSession(connection, signal));
      signal.throwIfAborted();
      return result;
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof QueryError ? error : toQueryError(messageOf(error));
    } finally {
      clearInterval(interrupter);
      connection.closeSync();
    }
  }
}

class DuckDbSession implements QuerySession {
  readonly json = duckDbJson;
  readonly metrics: MetricTables = metricViews(this, duckDbJson);

  constructor(private readonly connection: DuckDBConnection, private readonly signal: AbortSignal) {}

  query<Result>(statement: Sql): Promise<Result[]> {
    this.signal.throwIfAborted();
    return query(this.connection, statement);
  }

  check(text: string): Promise<CheckedStatement> {
    return checkStatement(this, reword(text));
  }

  async run({ text }: CheckedStatement, views: Map<string, Sql>, limits: SizeLimits): Promise<QueryResult> {
    for (const [name, view] of views) {
      await this.query(sql`CREATE OR REPLACE TEMP VIEW ${identifier(name)} AS ${inlined(view)}`);
    }
    await this.connection.run("BEGIN TRANSACTION READ ONLY");
    const prepared = await this.connection.prepare(text);
    try {
      const stream = await prepared.stream();
      const result = await readRows(stream, limits);
      if (stream.returnType !== ResultReturnType.INVALID) return result;
      // A stream that fails part-way just ends. Computing every value again, and keeping none, gives the cause.
      await this.connection.run("ROLLBACK; BEGIN TRANSACTION READ ONLY");
      await this.query(sql`SELECT max(hash(COLUMNS(*))) FROM query(${text})`);
      throw new QueryError("execution", "The statement failed part-way through its rows.");
    } finally {
      prepared.destroySync();
    }
  }
}

/** A view takes no parameters. */
function inlined(view: Sql): Sql {
  return raw(view.text("duckdb", literal));
}

function literal(value: SqlValue): string {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return `'${String(value).replaceAll("'", "''").replaceAll("\0", "' || chr(0) || '")}'`;
}

function toQueryError(message: string): QueryError {
  const table = /Table with name (.*) does not exist/.exec(message)?.[1];
  if (table) return new QueryError("no_table", `Table not found: ${table}. SHOW TABLES lists them.`);
  // What follows is advice on settings that a user's statement cannot change.
  const cause = message.replace(/^Failed to \w+ \w+: /, "").split("\n\nPossible solutions")[0]!;
  return new QueryError(/^(?:Binder|Catalog|Parser) Error/.test(cause) ? "planning" : "execution", cause);
}
