import type { DuckDBConnection } from "@duckdb/node-api";
import { sql } from "../sql.ts";
import { column, type Table } from "../table.ts";
import { BloomFilter } from "./bloom_filter.ts";
import { query } from "./query.ts";

/** A look-up of this many values is part of an import or a flood, and more will follow, in other tables too. */
const BULK = { values: 100, ms: 1000 };
const MIN_CAPACITY = 200_000;

/**
 * Tells which values a column cannot hold. Ids are random, so a look-up by id scans the whole column, and an import
 * that looked up each batch would take quadratic time. All rows of a table must pass through `added`.
 */
export class KeyFilters {
  readonly #byTable = new Map<Table, Map<string, BloomFilter>>();
  #bulkAt = -Infinity;

  async perhapsHeld(connection: DuckDBConnection, table: Table, field: string, values: string[]): Promise<string[]> {
    const filters = this.#byTable.getOrInsert(table, new Map());
    if (values.length >= BULK.values) this.#bulkAt = performance.now();
    if (values.length > 0 && performance.now() - this.#bulkAt < BULK.ms && !filters.has(field)) {
      filters.set(field, await load(connection, table, field));
    }
    const filter = filters.get(field);
    return filter ? values.filter((value) => filter.mayHave(value.toWellFormed())) : values;
  }

  added(table: Table, rows: readonly object[]): void {
    for (const [field, filter] of this.#byTable.get(table) ?? []) {
      // The engine stores half a surrogate pair as U+FFFD.
      for (const row of rows) filter.add(Reflect.get(row, field)?.toWellFormed() ?? "");
    }
  }

  /** For after a failed transaction, which may bring back rows that a filter never saw. */
  clear(): void {
    this.#byTable.clear();
  }
}

async function load(connection: DuckDBConnection, table: Table, field: string): Promise<BloomFilter> {
  const [counted] = await query<{ held: number }>(connection, sql`SELECT count(*) AS held FROM ${table}`);
  const filter = new BloomFilter(Math.max(MIN_CAPACITY, 2 * counted!.held));
  const { text } = sql`SELECT ${column(field)} FROM ${table} WHERE ${column(field)} IS NOT NULL`.render("duckdb");
  for await (const chunk of await connection.stream(text)) {
    for (const value of chunk.getColumnValues(0)) filter.add(value as string);
  }
  return filter;
}
