import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { join as joinPath } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";
import type { Reader } from "../engine.ts";
import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import type { Column, ColumnType, Table } from "../table.ts";
import { BASE_SETTINGS, literal } from "./open.ts";
import { query } from "./query.ts";

/** The rows of a group are held in memory whole, when written and when read. */
const GROUP_ROWS = 2048;

const TYPES: Record<ColumnType, string> = {
  text: "VARCHAR",
  longText: "VARCHAR",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  time: "TIMESTAMP",
  nanos: "TIMESTAMP_NS",
};

/** Writes a table or a view of the embedded engine to `<name>.parquet`. @returns how many rows. */
export async function writeParquet(reader: Reader, name: string, folder: string): Promise<number> {
  const [written] = await reader.query<{ Count: number }>(sql`
    COPY ${identifier(name)} TO ${raw(literal(fileOf(folder, name)))}
    (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE ${raw(String(GROUP_ROWS))})`);
  return written!.Count;
}

/** Reads tables from Parquet files, in an instance of its own: the store may be another engine's, and reads no files. */
export class ParquetFolder {
  private constructor(
    private readonly folder: string,
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(folder: string): Promise<ParquetFolder> {
    const instance = await DuckDBInstance.create(":memory:", { ...BASE_SETTINGS, temp_directory: "" });
    return new ParquetFolder(folder, instance, await instance.connect());
  }

  /** Reads every value of the table's file. @throws {UserError} if it is damaged, or has not that many rows. */
  async verify(table: Table, rows: number): Promise<void> {
    const required = table.columns.filter(({ nullable }) => !nullable).map(({ name }) => identifier(name));
    const [found] = await query<{ total: number; whole: number }>(
      this.connection,
      sql`SELECT count(*) AS total, count(*) FILTER (${join(required, " IS NOT NULL AND ")} IS NOT NULL) AS whole,
        max(hash(${join(table.columns.map(typed))})) FROM ${this.#file(table)}`,
    ).catch((error) => this.#refuse(table, messageOf(error).split("\n")[0]!));
    if (found!.total !== rows) this.#refuse(table, `It has ${found!.total} rows, and was written with ${rows}.`);
    if (found!.whole !== rows) this.#refuse(table, "A column that must have a value is NULL.");
  }

  /** The rows, as they would be written. */
  async *pages<Row>(table: Table, rows: number): AsyncGenerator<Row[]> {
    const inNanos = table.columns.filter(({ type }) => type === "nanos");
    const columns = table.columns.map((column) => {
      // A number would lose the nanoseconds.
      const value = inNanos.includes(column) ? sql`CAST(epoch_ns(${typed(column)}) AS VARCHAR)` : typed(column);
      return sql`${value} AS ${identifier(column.name)}`;
    });
    for (let start = 0; start < rows; start += GROUP_ROWS) {
      const page = await query<Record<string, string | bigint>>(
        this.connection,
        sql`SELECT ${join(columns)} FROM ${this.#file(table)}
          WHERE file_row_number >= ${start} AND file_row_number < ${start + GROUP_ROWS}`,
      );
      for (const row of page) for (const { field } of inNanos) row[field] &&= BigInt(row[field]);
      yield page as Row[];
    }
  }

  [Symbol.dispose](): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }

  #file({ name }: Table): Sql {
    // Brackets keep a path's own wildcards from matching other files.
    const path = fileOf(this.folder, name).replace(/[[*?]/g, "[$&]");
    return raw(`read_parquet(${literal(path)}, file_row_number = true, hive_partitioning = false)`);
  }

  #refuse({ name }: Table, cause: string): never {
    throw new UserError(`Cannot import ${fileOf(this.folder, name)}: ${cause} Nothing was imported.`);
  }
}

function typed({ name, type }: Column): Sql {
  return sql`CAST(${identifier(name)} AS ${raw(TYPES[type])})`;
}

function fileOf(folder: string, name: string): string {
  return joinPath(folder, `${name}.parquet`);
}
