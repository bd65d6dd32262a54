import type { ColumnType } from "../table.ts";

export const COLUMN_TYPES: Record<ColumnType, string> = {
  text: "VARCHAR",
  longText: "VARCHAR",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  time: "TIMESTAMP",
  nanos: "TIMESTAMP_NS",
};
