import {
  type DuckDBConnection,
  DuckDBDecimalValue,
  type DuckDBPreparedStatement,
  DuckDBTimestampNanosecondsValue,
  DuckDBTimestampValue,
  type DuckDBValue,
  LIST,
  VARCHAR,
} from "@duckdb/node-api";
import { fieldName, type Sql, type SqlValue } from "../sql.ts";

/** Runs a statement and returns its rows as `Reader.query` promises. */
export async function query<Result>(connection: DuckDBConnection, statement: Sql): Promise<Result[]> {
  const { text, values } = statement.render("duckdb");
  const prepared = await connection.prepare(text);
  try {
    values.forEach((value, index) => bind(prepared, index + 1, value));
    const result = await prepared.run();
    const fields = result.columnNames().map(fieldName);
    // Rows copied from one template share a layout, where adding many fields to each would make it a hash table.
    const template = Object.fromEntries(fields.map((field) => [field, undefined]));
    const rows: Record<string, unknown>[] = [];
    for (let index = 0; index < result.chunkCount; index++) {
      const chunk = result.getChunk(index);
      const vectors = fields.map((_, column) => chunk.getColumnVector(column));
      for (let at = 0, count = chunk.rowCount; at < count; at++) {
        const row: Record<string, unknown> = { ...template };
        fields.forEach((field, column) => row[field] = plain(vectors[column]!.getItem(at)));
        rows.push(row);
      }
    }
    return rows as Result[];
  } finally {
    prepared.destroySync();
  }
}

function timestamp(epochMs: number): DuckDBTimestampValue {
  return new DuckDBTimestampValue(BigInt(Math.round(epochMs)) * 1000n);
}

function bind(prepared: DuckDBPreparedStatement, index: number, value: SqlValue): void {
  if (typeof value === "string") prepared.bindVarchar(index, value);
  else if (typeof value === "boolean") prepared.bindBoolean(index, value);
  else if (typeof value === "bigint") {
    prepared.bindTimestampNanoseconds(index, new DuckDBTimestampNanosecondsValue(value));
  } else if (value instanceof Date) prepared.bindTimestamp(index, timestamp(value.getTime()));
  else if (typeof value !== "number") prepared.bindList(index, value, LIST(VARCHAR));
  else if (Number.isSafeInteger(value)) prepared.bindBigInt(index, BigInt(value));
  else prepared.bindDouble(index, value);
}

function plain(value: DuckDBValue): unknown {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof DuckDBTimestampValue) return Number(value.micros / 1000n);
  if (value instanceof DuckDBTimestampNanosecondsValue) return Number(value.nanos / 1000n) / 1000;
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return value ?? undefined;
}
