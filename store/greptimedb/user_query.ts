/**
 * A user's statement goes to the HTTP port, as the read-only user. The Postgres port would rewrite it, sometimes into
 * one with another result, would cut times to microseconds, and could not be made to stop it.
 */
import * as v from "valibot";
import { messageOf } from "../../shared/errors.ts";
import { EXPECTED_METRICS } from "../published/expected_metrics.ts";
import {
  type Cell,
  type DataType,
  QueryError,
  type QueryFault,
  type QueryResult,
  type SizeLimits,
} from "../published/query_result.ts";
import type { CheckedStatement, MetricTables, QuerySession } from "../published/session.ts";
import { VIEWS } from "../published/views.ts";
import { fieldName, identifier, join, type Sql, sql } from "../sql.ts";
import type { HttpApi } from "./http_api.ts";
import { nativeTableNames } from "./native_tables.ts";
import { spelledOut } from "./statement.ts";
import { checkedWords, nameOf } from "./user_query_guard.ts";
import { greptimeJson, JSON_COLUMNS } from "./user_query_json.ts";
import { runnableText } from "./user_query_text.ts";

const Records = v.object({
  schema: v.object({ column_schemas: v.array(v.object({ name: v.string(), data_type: v.string() })) }),
  rows: v.custom<Cell[][]>(Array.isArray),
});
const Reply = v.union([
  v.object({ code: v.number(), error: v.string() }),
  v.object({ output: v.tuple([v.object({ records: Records })]) }),
]);

/** By GreptimeDB's status code. */
const FAULTS: Record<number, QueryFault> = {
  1001: "planning",
  1004: "planning",
  2000: "syntax",
  3000: "planning",
  4001: "no_table",
  4002: "planning",
  7006: "refused",
};
const MAX_REPLY_CHARS = 64 << 20;

export async function inUserSession<Result>(
  http: HttpApi,
  database: string,
  work: (session: QuerySession) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  try {
    return await work(new GreptimeSession(http, database, signal));
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof QueryError ? error : new QueryError("unavailable", messageOf(error));
  }
}

class GreptimeSession implements QuerySession {
  readonly json = greptimeJson;
  #metricNames?: Promise<string[]>;

  /** The native ingest makes these tables. Only one that the published queries read needs a view, until it exists. */
  readonly metrics: MetricTables = {
    names: () => this.#metricNames ??= nativeTableNames(this, this.database),
    view: async (name) => {
      const tags = EXPECTED_METRICS.get(name)?.map((tag) => sql`CAST(NULL AS TEXT) AS ${identifier(tag)}`);
      if (!tags || (await this.metrics.names()).some((table) => table.toLowerCase() === name)) return undefined;
      return sql`SELECT CAST(NULL AS TIMESTAMP) AS greptime_timestamp, CAST(NULL AS DOUBLE) AS greptime_value,
        ${join(tags)} WHERE FALSE`;
    },
  };

  constructor(
    private readonly http: HttpApi,
    private readonly database: string,
    private readonly signal: AbortSignal,
  ) {}

  async query<Result>(statement: Sql): Promise<Result[]> {
    const { columns, rows } = await this.#send(spelledOut(statement));
    return rows.map((row) =>
      Object.fromEntries(columns.map(({ name }, at) => [fieldName(name), row[at] ?? undefined])) as Result
    );
  }

  check(text: string): Promise<CheckedStatement> {
    return Promise.try(() => {
      const columns = new Set(checkedWords(text).flatMap((word) => nameOf(word) ?? []));
      const tables = new Set(columns.values().map((name) => name.toLowerCase()));
      return { text, tables, columns, readsAllColumns: false, readsCatalog: false };
    });
  }

  async run({ text }: CheckedStatement, views: Map<string, Sql>, limits: SizeLimits): Promise<QueryResult> {
    const published = new Map([...Object.entries(VIEWS), ...views]);
    const { columns, rows } = await this.#send(runnableText(checkedWords(text), published, limits.maxRows + 1));
    let chars = 0;
    const kept = rows.slice(0, limits.maxRows).filter((row) =>
      (chars += row.reduce((sum: number, cell) => sum + String(cell).length + 1, 0)) <= limits.maxChars
    );
    columns.forEach((column, at) => JSON_COLUMNS.has(column.name) && showAsJson(column, at, kept));
    return { columns, rows: kept, truncated: kept.length < rows.length };
  }

  async #send(text: string): Promise<Omit<QueryResult, "truncated">> {
    const request = { method: "POST", body: new URLSearchParams({ sql: text }), signal: this.signal };
    const response = await this.http.send("reader", "/v1/sql", request);
    let body = "";
    for await (const part of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if ((body += part).length > MAX_REPLY_CHARS) {
        throw new QueryError("execution", "The result is too large. Select less.");
      }
    }
    const reply = v.safeParse(Reply, body.startsWith("{") ? JSON.parse(body, withExactIntegers) : undefined);
    if (!reply.success) throw new QueryError("unavailable", `GreptimeDB answered with HTTP ${response.status}.`);
    if ("error" in reply.output) throw new QueryError(FAULTS[reply.output.code] ?? "execution", reply.output.error);
    const { schema, rows } = reply.output.output[0].records;
    return {
      columns: schema.column_schemas.map(({ name, data_type }) => ({ name, type: data_type as DataType })),
      rows,
    };
  }
}

/** Leaves alone a column of that name which is something else. */
function showAsJson(column: QueryResult["columns"][number], at: number, rows: Cell[][]): void {
  if (column.type !== "String") return;
  try {
    rows.map((row) => JSON.parse(row[at] as string)).forEach((value, index) => rows[index]![at] = value);
    column.type = "Json";
  } catch {
    return;
  }
}

function withExactIntegers(_key: string, value: unknown, context?: { source?: string }): unknown {
  const inexact = typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? "");
  return inexact ? BigInt(context!.source!) : value;
}
