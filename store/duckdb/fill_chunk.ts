/** Fills the engine's column vectors in bulk. A call into the engine for each value would cost several times more. */
import type { DuckDBDataChunk } from "@duckdb/node-api";
import duckdb, { type Vector } from "@duckdb/node-bindings";
import { Buffer } from "node:buffer";
import type { Column, ColumnType } from "../table.ts";

/** The most rows that a chunk holds. */
export const CHUNK_ROWS: number = duckdb.vector_size();

/** The C API's `duckdb_string_t`: a length, then either the whole of a short text, or four bytes and a pointer. */
const STRING = { bytes: 16, textAt: 4, pointerAt: 8, inlined: 12 };

/** The values of a column as the engine lays them out. A NULL's place may hold anything. */
const LAYOUT: Record<ColumnType, (values: never[], vector: Vector) => ArrayBufferView<ArrayBuffer>> = {
  text: strings,
  longText: strings,
  integer: (values: number[]) => integers(values, (value) => BigInt(Math.round(value))),
  float: (values: number[]) => new Float64Array(values),
  boolean: (values: number[]) => new Uint8Array(values),
  time: (values: number[]) => integers(values, (value) => BigInt(Math.round(value)) * 1000n),
  nanos: (values: bigint[]) => integers(values, (value) => value),
};

export function fillChunk(chunk: DuckDBDataChunk, columns: readonly Column[], rows: readonly object[]): void {
  chunk.rowCount = rows.length;
  columns.forEach(({ field, type }, index) => {
    const vector = duckdb.data_chunk_get_vector(chunk.chunk, index);
    const values = rows.map((row) => (row as Record<string, unknown>)[field]);
    const { buffer, byteLength } = LAYOUT[type](values as never[], vector);
    duckdb.copy_data_to_vector(vector, 0, buffer, 0, byteLength);
    if (!values.includes(undefined)) return;
    const present = new Uint8Array(Math.ceil(values.length / 64) * 8);
    values.forEach((value, row) => present[row >> 3]! |= Number(value !== undefined) << (row & 7));
    duckdb.vector_ensure_validity_writable(vector);
    duckdb.copy_data_to_vector_validity(vector, 0, present.buffer, 0, present.length);
  });
}

function integers<Value>(values: (Value | undefined)[], convert: (value: Value) => bigint): BigInt64Array<ArrayBuffer> {
  const laid = new BigInt64Array(values.length);
  values.forEach((value, row) => {
    if (value === undefined) return;
    const whole = laid[row] = convert(value);
    if (laid[row] !== whole) throw new RangeError(`${value} is too large to be stored`);
  });
  return laid;
}

/** The engine is given all the texts as one, and each row then points at its own part of that. */
function strings(values: (string | undefined)[], vector: Vector): Uint8Array<ArrayBuffer> {
  const parts = values.map((text, row) => text === undefined || text === values[row - 1] ? "" : text.toWellFormed());
  const joined = parts.join("");
  const bytes = Buffer.from(joined);
  const isAscii = bytes.length === joined.length;
  duckdb.vector_assign_string_element_len(vector, 0, bytes);
  const first = duckdb.vector_get_data(vector, STRING.bytes);
  const pointer = new DataView(first.buffer, first.byteOffset).getBigUint64(STRING.pointerAt, true);

  const laid = new Uint8Array(values.length * STRING.bytes);
  const view = new DataView(laid.buffer);
  let start = 0;
  parts.forEach((part, row) => {
    const at = row * STRING.bytes;
    if (part === "") {
      if (values[row]) laid.copyWithin(at, at - STRING.bytes, at);
      return;
    }
    const length = isAscii ? part.length : Buffer.byteLength(part);
    const held = length <= STRING.inlined ? length : STRING.pointerAt - STRING.textAt;
    view.setUint32(at, length, true);
    for (let index = 0; index < held; index++) laid[at + STRING.textAt + index] = bytes[start + index]!;
    if (length > STRING.inlined) view.setBigUint64(at + STRING.pointerAt, pointer + BigInt(start), true);
    start += length;
  });
  return laid;
}
