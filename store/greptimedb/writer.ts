import { absentRows } from "../absent_rows.ts";
import type { Writer } from "../engine.ts";
import { allOf, anyOf, identifier, join, type Sql, sql } from "../sql.ts";
import { boundTime, type ColumnType, type Fields, type Row, type RowOf, type Table } from "../table.ts";
import { messageBlocks, otlpPoints } from "../tables.ts";
import { searchColumns } from "./fulltext.ts";
import type { HttpApi } from "./http_api.ts";
import { sendMetrics } from "./native_metrics.ts";
import { removeNativePoints } from "./native_tables.ts";
import { storedColumns } from "./schema.ts";
import { bound, type Parameter, spelledOut, type Statement } from "./statement.ts";
import type { Wire } from "./wire.ts";

/** Each value of an INSERT goes through the planner. */
const PER_INSERT = { rows: 250, chars: 4 << 20 };
const ROWS_PER_DELETE = 100;

const PARAMETERS: Record<ColumnType, (value: never) => Parameter> = {
  text: (value?: string) => ({ type: "text", value: value ?? null }),
  longText: (value?: string) => ({ type: "text", value: value ?? null }),
  integer: (value?: number) => ({ type: "integer", value: value === undefined ? null : BigInt(Math.round(value)) }),
  float: (value?: number) => ({ type: "float", value: value ?? null }),
  boolean: (value?: boolean) => ({ type: "boolean", value: value ?? null }),
  time: (value?: number) => ({ type: "time", value: value === undefined ? null : new Date(Math.round(value)) }),
  nanos: (value?: bigint) => ({ type: "integer", value: value ?? null }),
};

/** There are no transactions, so each step leaves a state from which the same write can be made again. */
export class GreptimeWriter implements Writer {
  constructor(private readonly wire: Wire, private readonly http: HttpApi, private readonly database: string) {}

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.wire.run(bound(statement));
  }

  /** Other machines write to the same tables. */
  perhapsHeld(_table: Table, _field: string, values: string[]): Promise<string[]> {
    return Promise.resolve(values);
  }

  /** An INSERT alone would not double a row, but it would keep the last telling where the embedded engine keeps the first. */
  async add<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    await this.append(table, await absentRows(this, table, rows));
  }

  async append<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void> {
    // First, because a point that is in our table is not sent again.
    if (table.name === otlpPoints.name) await sendMetrics(this.http, rows as unknown as RowOf<typeof otlpPoints>[]);
    const stored = table.name === messageBlocks.name
      ? (rows as unknown as RowOf<typeof messageBlocks>[]).map((block) => ({ ...block, ...searchColumns(block) }))
      : rows;
    for (const insert of inserts(table, stored)) await this.wire.run(insert);
  }

  /** Writes before it deletes, so that a failure in between loses nothing. A row at the same time is overwritten. */
  async replace<F extends Fields>(table: Table<F>, old: readonly Row<F>[], rows: readonly Row<F>[]): Promise<void> {
    await this.append(table, rows);
    const written = new Set(rows.map((row) => table.identityOf(row)));
    const left = old.filter((row) => !written.has(table.identityOf(row)));
    for (let start = 0; start < left.length; start += ROWS_PER_DELETE) {
      const exactly = left.slice(start, start + ROWS_PER_DELETE)
        .map((row) => allOf(table.withKeysOf([row]), sql`ts = ${boundTime(Reflect.get(row, "ts"))}`));
      await this.remove(table, anyOf(exactly));
    }
  }

  async remove(table: Table, where: Sql): Promise<void> {
    if (table.name === otlpPoints.name) await removeNativePoints(this, this.database, where);
    await this.query(sql`DELETE FROM ${table} WHERE ${where}`);
  }
}

/** Every placeholder is bare and in its column's place: that is how GreptimeDB learns their types. */
function* inserts(table: Table, rows: readonly object[]): Iterable<Statement> {
  const columns = storedColumns(table);
  const head = spelledOut(
    sql`INSERT INTO ${table} (${join(columns.map(({ name }) => identifier(name)))}) VALUES `,
  );
  for (let next = 0; next < rows.length;) {
    const tuples: string[] = [];
    const parameters: Parameter[] = [];
    for (let chars = 0; next < rows.length && tuples.length < PER_INSERT.rows && chars < PER_INSERT.chars; next++) {
      const places = columns.map(({ field, type }) => {
        const value: unknown = Reflect.get(rows[next]!, field);
        if (typeof value === "string") chars += value.length;
        return `$${parameters.push(PARAMETERS[type](value as never))}`;
      });
      tuples.push(`(${places.join(", ")})`);
    }
    yield { text: head + tuples.join(", "), parameters };
  }
}
