import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { join as joinPath } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";
import { exactRows, PAGE_ROWS } from "../data/read_rows.ts";
import type { Reader } from "../engine.ts";
import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import type { Column, RowOf, Table } from "../table.ts";
import { COLUMN_TYPES } from "./column_types.ts";
import { BASE_SETTINGS, literal } from "./open.ts";
import { query } from "./query.ts";

/** What one write may take without crowding the store's memory. */
const PAGE_CHARS = 8 << 20;

/** Writes a table or a view of the embedded engine to `<name>.parquet`. @returns how many rows. */
export async function writeParquet(reader: Reader, name: string, folder: string): Promise<number> {
  const [written] = await reader.query<{ Count: number }>(sql`
    COPY ${identifier(name)} TO ${raw(literal(fileOf(folder, name)))}
    (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE ${raw(String(PAGE_ROWS))})`);
  return written!.Count;
}

/** Reads tables from Parquet files, in an instance of its own: the store may be another engine's, and reads no files. */
export class ParquetFolder implements Reader {
  private constructor(
    private readonly folder: string,
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(folder: string): Promise<ParquetFolder> {
    const instance = await DuckDBInstance.create(":memory:", {
      ...BASE_SETTINGS,
      threads: "1",
      temp_directory: "",
    });
    return new ParquetFolder(folder, instance, await instance.connect());
  }

  /** Reads every value of the table's file. @throws {UserError} if it is damaged, or has not that many rows. */
  async verify(table: Table, rows: number): Promise<void> {
    const required = table.columns.filter(({ nullable }) => !nullable).map(({ name }) => identifier(name));
    const [found] = await this.query<{ total: number; whole: number }>(
      sql`SELECT count(*) AS total, count(*) FILTER (${join(required, " IS NOT NULL AND ")} IS NOT NULL) AS whole,
        max(hash(${join(table.columns.map(typed))})) FROM ${this.#file(table)}`,
    ).catch((error) => this.#refuse(table, messageOf(error).split("\n")[0]!));
    if (found!.total !== rows) this.#refuse(table, `It has ${found!.total} rows, and was written with ${rows}.`);
    if (found!.whole !== rows) this.#refuse(table, "A column that must have a value is NULL.");
  }

  /** The rows, as they would be written. */
  async *pages(table: Table, rows: number): AsyncGenerator<RowOf<Table>[]> {
    const columns = join(table.columns.map((column) => sql`${typed(column)} AS ${identifier(column.name)}`));
    for (let start = 0; start < rows; start += PAGE_ROWS) {
      const inPage = sql`file_row_number >= ${start} AND file_row_number < ${start + PAGE_ROWS}`;
      yield* bySize(await exactRows(this, table, sql`SELECT ${columns} FROM ${this.#file(table)} WHERE ${inPage}`));
    }
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return query(this.connection, statement);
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

function* bySize<Row extends object>(rows: Row[]): Generator<Row[]> {
  for (let start = 0, end = 0; start < rows.length; start = end) {
    for (let chars = 0; end < rows.length && chars < PAGE_CHARS; end++) {
      for (const value of Object.values(rows[end]!)) if (typeof value === "string") chars += value.length;
    }
    yield rows.slice(start, end);
  }
}

function typed({ name, type }: Column): Sql {
  return sql`CAST(${identifier(name)} AS ${raw(COLUMN_TYPES[type])})`;
}

function fileOf(folder: string, name: string): string {
  return joinPath(folder, `${name}.parquet`);
}
