/** GreptimeDB's names, whichever the engine. */
export type DataType =
  | "String"
  | "Boolean"
  | "Json"
  | "List"
  | "Struct"
  | "Null"
  | "Float32"
  | "Float64"
  | "TimestampMillisecond"
  | "TimestampNanosecond"
  | `${"Int" | "UInt"}${8 | 16 | 32 | 64}`;

/** A timestamp is an integer in its column's unit. A `bigint` is an integer that a number cannot hold. */
export type Cell = string | number | bigint | boolean | null | Cell[] | { [key: string]: Cell };

export interface QueryResult {
  columns: { name: string; type: DataType }[];
  rows: Cell[][];
  /** Whether rows were left out to stay within the limits. */
  truncated: boolean;
}

export interface SizeLimits {
  maxRows: number;
  /** About how long the result may be as JSON. */
  maxChars: number;
}

export type QueryFault = "syntax" | "refused" | "planning" | "no_table" | "execution" | "deadline" | "unavailable";

export class QueryError extends Error {
  constructor(readonly fault: QueryFault, message: string) {
    super(message);
  }
}
