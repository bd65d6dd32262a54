import { type DuckDBAppender, type DuckDBConnection, DuckDBTimestampNanosecondsValue } from "@duckdb/node-api";
import { absentRows } from "../absent_rows.ts";
import type { Writer } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import type { ColumnType, Fields, Row, Table } from "../table.ts";
import { query, timestamp } from "./query.ts";

const APPEND: Record<ColumnType, (appender: DuckDBAppender, value: never) => void> = {
  text: (appender, value: string) => appender.appendVarchar(value),
  longText: (appender, value: string) => appender.appendVarchar(value),
  integer: (appender, value: number) => appender.appendBigInt(BigInt(Math.round(value))),
  float: (appender, value: number) => appender.appendDouble(value),
  boolean: (appender, value: boolean) => appender.appendBoolean(value),
  time: (appender, value: number) => appender.appendTimestamp(timestamp(value)),
  nanos: (appender, value: bigint) => appender.appendTimestampNanoseconds(new DuckDBTimestampNanosecondsValue(value)),
};

/** Tables have no unique index, which would cost memory for every row: `add` looks for what it would double. */
export class DuckDbWriter implements Writer {
  constructor(private readonly connection: DuckDBConnection) {}

  query<Result>(statement: Sql): Promise<Result[]> {
    return query(this.connection, statement);
  }

  async add<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    await this.append(table, await absentRows(this, table, rows));
  }

  async append<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    if (rows.length === 0) return;
    const appender = await this.connection.createAppender(table.name, "main", "store");
    try {
      for (const row of rows) {
        for (const { field, type } of table.columns) {
          const value = (row as Record<string, unknown>)[field];
          if (value === undefined) appender.appendNull();
          else APPEND[type](appender, value as never);
        }
        appender.endRow();
      }
      appender.flushSync();
    } finally {
      appender.clear();
      appender.closeSync();
    }
  }

  async replace<F extends Fields>(table: Table<F>, old: readonly Row<F>[], rows: readonly Row<F>[]): Promise<void> {
    if (old.length > 0) await this.remove(table, table.withKeysOf(old));
    await this.append(table, rows);
  }

  async remove(table: Table, where: Sql): Promise<void> {
    await this.query(sql`DELETE FROM ${table} WHERE ${where}`);
  }
}
