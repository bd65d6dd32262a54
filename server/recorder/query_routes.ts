import { Hono } from "hono";
import * as v from "valibot";
import { UserError } from "../../shared/errors.ts";
import { QueryError, type QueryFault, type QueryResult } from "../../store/published/query_result.ts";
import type { UserSql } from "./user_sql.ts";

const QueryRequest = v.object({ sql: v.pipe(v.string(), v.regex(/\S/)) });

/** GreptimeDB's code for each fault, and the HTTP status. */
const ERRORS: Record<QueryFault, [code: number, status: 400 | 500 | 502]> = {
  refused: [1004, 400],
  syntax: [2000, 400],
  planning: [3000, 400],
  no_table: [4001, 400],
  execution: [3001, 500],
  deadline: [3001, 500],
  unavailable: [5000, 502],
};

/** `POST /api/query`, which answers in GreptimeDB's shape whichever the engine. */
export function queryRoutes(userSql: UserSql): Hono {
  return new Hono().post("/api/query", async (c) => {
    const request = v.safeParse(
      QueryRequest,
      await c.req.json().catch(() => Promise.reject(new UserError("invalid JSON"))),
    );
    if (!request.success) throw new UserError("sql is required");

    const started = performance.now();
    function reply(body: object, status: 200 | 400 | 500 | 502): Response {
      const json = JSON.stringify(
        { ...body, execution_time_ms: Math.round(performance.now() - started) },
        withExactIntegers,
      );
      return c.body(json, status, { "content-type": "application/json" });
    }
    try {
      return reply(queryReply(await userSql.run(request.output.sql)), 200);
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      const [code, status] = ERRORS[error.fault];
      return reply({ code, error: error.message }, status);
    }
  });
}

export function queryReply({ columns, rows, truncated }: QueryResult): object {
  const schema = { column_schemas: columns.map(({ name, type }) => ({ name, data_type: type })) };
  return { output: [{ records: { schema, rows, total_rows: rows.length, ...truncated && { truncated } } }] };
}

function withExactIntegers(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? (JSON as JSON & { rawJSON(text: string): object }).rawJSON(String(value)) : value;
}
