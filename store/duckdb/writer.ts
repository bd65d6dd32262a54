import { type DuckDBAppender, type DuckDBConnection, DuckDBDataChunk } from "@duckdb/node-api";
import { absentRows } from "../absent_rows.ts";
import type { Writer } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import type { Fields, Row, Table } from "../table.ts";
import { CHUNK_ROWS, fillChunk } from "./fill_chunk.ts";
import { KeyFilters } from "./key_filters.ts";
import type { MemoryLimit } from "./memory_limit.ts";
import { query } from "./query.ts";
import type { SessionSpans } from "./session_spans.ts";

interface Appending {
  appender: DuckDBAppender;
  chunk: DuckDBDataChunk;
}

/** Tables have no unique index, which would cost memory for every row: `add` looks for what it would double. */
export class DuckDbWriter implements Writer {
  /** Rows, since it last let go of the file. */
  appended = 0;
  private readonly keys = new KeyFilters();
  /** An appender's buffers are freed only when it is collected, so each table keeps one. */
  private readonly appenders = new Map<Table, Appending>();

  constructor(
    readonly connection: DuckDBConnection,
    private readonly memory: MemoryLimit,
    private readonly spans: SessionSpans,
  ) {}

  /** Drops what it knows of the tables, for after a failed transaction or to free the memory. */
  reset(): void {
    this.keys.clear();
    this.appenders.clear();
  }

  /** To be called before the file is detached. */
  letGo(): void {
    this.appenders.clear();
    this.appended = 0;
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
    this.spans.added(table, rows);
    this.appended += rows.length;
    const { appender, chunk } = this.appenders.get(table) ?? await this.openAppender(table);
    try {
      for (let start = 0; start < rows.length; start += CHUNK_ROWS, chunk.reset()) {
        fillChunk(chunk, table.columns, rows.slice(start, start + CHUNK_ROWS));
        appender.appendDataChunk(chunk);
      }
      appender.flushSync();
    } finally {
      chunk.reset();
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

  private async openAppender(table: Table): Promise<Appending> {
    const appender = await this.connection.createAppender(table.name, "main", "store");
    const chunk = DuckDBDataChunk.create(table.columns.map((_, index) => appender.columnType(index)));
    return this.appenders.getOrInsert(table, { appender, chunk });
  }
}
