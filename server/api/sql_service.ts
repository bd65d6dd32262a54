import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import type { RunQueryResponseSchema, SqlService } from "../../proto/gen/tma1/v1/sql_pb.ts";
import {
  type Cell,
  type DataType,
  QueryError,
  type QueryFault,
  type QueryResult,
} from "../../store/published/query_result.ts";
import type { UserSql } from "../recorder/user_sql.ts";

const CODES: Partial<Record<QueryFault, Code>> = {
  no_table: Code.NotFound,
  deadline: Code.DeadlineExceeded,
  unavailable: Code.Unavailable,
};
const NANOS_PER_UNIT: Partial<Record<DataType, bigint>> = { TimestampMillisecond: 1_000_000n, TimestampNanosecond: 1n };
/** What a `Date` can hold. SQL's `infinity` lies beyond. */
const LAST_NANOS = 8_640_000_000_000_000_000_000n;

export function sqlService(userSql: UserSql): ServiceImpl<typeof SqlService> {
  function run(text: string, maxRows?: number): Promise<QueryResult> {
    return userSql.run(text, maxRows).catch((error) => {
      throw error instanceof QueryError
        ? new ConnectError(error.message, CODES[error.fault] ?? Code.InvalidArgument)
        : error;
    });
  }
  return {
    async runQuery({ sql, maxRows }): Promise<MessageInitShape<typeof RunQueryResponseSchema>> {
      const started = performance.now();
      const { columns, rows, truncated } = await run(sql, maxRows || undefined);
      const readable = rows.map((row) =>
        JSON.stringify(row.map((cell, at) => withTimeAsText(cell, columns[at]!.type)), withIntegersAsText)
      );
      return { columns, rows: readable, truncated, executionMs: Math.round(performance.now() - started) };
    },
    listTables: async () => ({ tables: (await run("SHOW TABLES")).rows.map(String) }),
    listColumns: async ({ table }) => ({
      columns: (await run(`SELECT * FROM "${table.replaceAll('"', '""')}" LIMIT 0`)).columns,
    }),
  };
}

function withTimeAsText(cell: Cell, type: DataType): Cell {
  const unit = NANOS_PER_UNIT[type];
  if (!unit || cell === null) return cell;
  const nanos = BigInt(cell as number | bigint) * unit;
  if (nanos > LAST_NANOS || nanos < -LAST_NANOS) return nanos > 0 ? "infinity" : "-infinity";
  return new Temporal.Instant(nanos).toString({ fractionalSecondDigits: unit === 1n ? 9 : 3 });
}

function withIntegersAsText(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}
