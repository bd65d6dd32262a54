import { type DuckDBAppender, type DuckDBConnection, DuckDBTimestampNanosecondsValue } from "@duckdb/node-api";
import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { join, type Sql, sql } from "../sql.ts";
import { column, type ColumnType, type Fields, type Row, type Table } from "../table.ts";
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
    if (rows.length === 0) return;
    const times = rows.map((row) => Reflect.get(row, "ts") as number | bigint);
    const from = times.reduce((a, b) => a < b ? a : b);
    const to = times.reduce((a, b) => a > b ? a : b);
    const [first] = table.key;
    const stored = await this.query<object>(sql`
      SELECT ts, ${join(table.key.map(column))} FROM ${table}
      WHERE ts BETWEEN ${bindable(from)} AND ${bindable(to)}
        AND ${isIn(column(first), rows.map((row) => Reflect.get(row, first) as string))}`);

    const identity = (row: object): string => `${table.keyOf(row)}\0${wholeMs(Reflect.get(row, "ts"))}`;
    const seen = new Set(stored.map(identity));
    await this.append(table, rows.filter((row) => seen.size < seen.add(identity(row)).size));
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

  async remove(table: Table, where: Sql): Promise<void> {
    await this.query(sql`DELETE FROM ${table} WHERE ${where}`);
  }
}

function bindable(time: number | bigint): Date | bigint {
  return typeof time === "bigint" ? time : new Date(time);
}

function wholeMs(time: number | bigint): number {
  return typeof time === "bigint" ? Number(time / 1_000_000n) : Math.floor(time);
}
