import {
  type DuckDBDecimalValue,
  type DuckDBResult,
  type DuckDBTimestampMillisecondsValue,
  type DuckDBTimestampNanosecondsValue,
  type DuckDBTimestampValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
  type DuckDBValueConverter,
  type Json,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";
import type { Cell, DataType, QueryResult, SizeLimits } from "../published/query_result.ts";

/** Any other type, such as a date or an interval, is shown as text. */
const DATA_TYPES: Partial<Record<DuckDBTypeId, DataType>> = {
  [DuckDBTypeId.BOOLEAN]: "Boolean",
  [DuckDBTypeId.TINYINT]: "Int8",
  [DuckDBTypeId.SMALLINT]: "Int16",
  [DuckDBTypeId.INTEGER]: "Int32",
  [DuckDBTypeId.BIGINT]: "Int64",
  [DuckDBTypeId.HUGEINT]: "Int64",
  [DuckDBTypeId.UTINYINT]: "UInt8",
  [DuckDBTypeId.USMALLINT]: "UInt16",
  [DuckDBTypeId.UINTEGER]: "UInt32",
  [DuckDBTypeId.UBIGINT]: "UInt64",
  [DuckDBTypeId.FLOAT]: "Float32",
  [DuckDBTypeId.DOUBLE]: "Float64",
  [DuckDBTypeId.DECIMAL]: "Float64",
  [DuckDBTypeId.TIMESTAMP]: "TimestampMillisecond",
  [DuckDBTypeId.TIMESTAMP_MS]: "TimestampMillisecond",
  [DuckDBTypeId.TIMESTAMP_TZ]: "TimestampMillisecond",
  [DuckDBTypeId.TIMESTAMP_NS]: "TimestampNanosecond",
  [DuckDBTypeId.LIST]: "List",
  [DuckDBTypeId.ARRAY]: "List",
  [DuckDBTypeId.MAP]: "List",
  [DuckDBTypeId.STRUCT]: "Struct",
  [DuckDBTypeId.SQLNULL]: "Null",
};

/** What a cell costs beside its text. */
const CELL_CHARS = 8;

/** Reads a streamed result as far as the limits allow. */
export async function readRows(result: DuckDBResult, { maxRows, maxChars }: SizeLimits): Promise<QueryResult> {
  const types = result.columnTypes();
  const columns = result.columnNames().map((name, index) => ({ name, type: dataType(types[index]!) }));
  const rows: Cell[][] = [];
  let chars = 0;
  function measured(value: DuckDBValue, type: DuckDBType): Cell {
    chars += CELL_CHARS + (typeof value === "string" ? value.length : 0);
    return chars > maxChars ? null : toCell(value, type, measured as DuckDBValueConverter<Json>);
  }

  for await (const chunk of result) {
    const vectors = types.map((_, index) => chunk.getColumnVector(index));
    for (let at = 0, count = chunk.rowCount; at < count; at++) {
      const row = vectors.map((vector, index) => measured(vector.getItem(at), types[index]!));
      if (rows.length === maxRows || chars > maxChars) return { columns, rows, truncated: true };
      rows.push(row);
    }
  }
  return { columns, rows, truncated: false };
}

function dataType(type: DuckDBType): DataType {
  return type.alias === "JSON" ? "Json" : DATA_TYPES[type.typeId] ?? "String";
}

function toCell(value: DuckDBValue, type: DuckDBType, inner: DuckDBValueConverter<Json>): Cell {
  if (value === null) return null;
  if (typeof value === "bigint") return integer(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "string") return type.alias === "JSON" ? parseJson(value) : value;
  switch (type.typeId) {
    case DuckDBTypeId.DECIMAL:
      return (value as DuckDBDecimalValue).toDouble();
    case DuckDBTypeId.TIMESTAMP:
    case DuckDBTypeId.TIMESTAMP_TZ:
      return integer((value as DuckDBTimestampValue).micros / 1000n);
    case DuckDBTypeId.TIMESTAMP_MS:
      return integer((value as DuckDBTimestampMillisecondsValue).millis);
    case DuckDBTypeId.TIMESTAMP_NS:
      return integer((value as DuckDBTimestampNanosecondsValue).nanos);
    default:
      return type.typeId in DATA_TYPES ? JsonDuckDBValueConverter(value, type, inner) : String(value);
  }
}

function integer(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** DuckDB's JSON also allows NaN and trailing commas. Such a value stays text. */
function parseJson(text: string): Cell {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
