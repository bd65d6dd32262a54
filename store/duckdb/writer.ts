import { type DuckDBAppender, type DuckDBConnection, DuckDBTimestampNanosecondsValue } from "@duckdb/node-api";
import { absentRows } from "../absent_rows.ts";
import type { Writer } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import type { ColumnType, Fields, Row, Table } from "../table.ts";
import { KeyFilters } from "./key_filters.ts";
import type { MemoryLimit } from "./memory_limit.ts";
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
  private readonly keys = new KeyFilters();
  /** An appender's buffers are freed only when it is collected, so each table keeps one. */
  private readonly appenders = new Map<Table, DuckDBAppender>();

  constructor(readonly connection: DuckDBConnection, private readonly memory: MemoryLimit) {}

  /** Drops what it knows of the tables, for after a failed transaction or a change of file. */
  reset(): void {
    this.keys.clear();
    this.appenders.clear();
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return query(this.connection, statement);
  }

  perhapsHeld(table: Table, field: string, values: string[]): Promise<string[]> {
    return this.keys.perhapsHeld(this.connection, table, field, values);
  }

  async add<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    await this.append(table, await absentRows(this, table, rows));
  }

  async append<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    if (rows.length === 0) return;
    await this.memory.makeRoom(this.connection, table, rows);
    this.keys.added(table, rows);
    const appender = this.appenders.get(table) ?? await this.connection.createAppender(table.name, "main", "store");
    this.appenders.set(table, appender);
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
