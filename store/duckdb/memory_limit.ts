import type { DuckDBConnection } from "@duckdb/node-api";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import type { Table } from "../table.ts";

/** A row group is held uncompressed until it is full, so a small one bounds both memory and checkpoint stalls. */
export const ROW_GROUP_SIZE = 2048;

const USUAL_MB = 256;
const RESTING_MB = 4;
/** A whole group of shorter texts fits the usual limit. */
const LONG_CHARS = 8192;

/** The bytes of long texts in a table's latest `rows`, and in the group's worth of rows before those. */
const Tail = v.object({ rows: v.number(), bytes: v.number(), before: v.number() });
const Saved = v.object({ mb: v.pipe(v.number(), v.minValue(USUAL_MB)), tails: v.record(v.string(), Tail) });

/**
 * The engine holds all the text of a row group at once, to read it or to checkpoint it, and a checkpoint that runs out
 * of memory stops every later write. So the limit grows with the heaviest group, and is kept beside the store.
 */
export class MemoryLimit {
  readonly #path: string;
  readonly #saved: v.InferOutput<typeof Saved>;
  #copying = false;

  constructor(folder: string) {
    this.#path = join(folder, "memory_limit.json");
    try {
      this.#saved = v.parse(Saved, JSON.parse(readFileSync(this.#path, "utf8")));
    } catch {
      this.#saved = { mb: USUAL_MB, tails: {} };
    }
  }

  get isCopying(): boolean {
    return this.#copying;
  }

  get setting(): string {
    return `${this.#saved.mb * (this.#copying ? 4 : 1)}MB`;
  }

  /** To be called before the rows are appended. */
  async makeRoom(connection: DuckDBConnection, table: Table, rows: readonly object[]): Promise<void> {
    const tail = this.#saved.tails[table.name] ??= { rows: 0, bytes: 0, before: 0 };
    const texts = table.columns.filter(({ type }) => type === "text" || type === "longText");
    let heaviest = 0;
    for (const row of rows) {
      if (++tail.rows > ROW_GROUP_SIZE) Object.assign(tail, { rows: 1, bytes: 0, before: tail.bytes });
      for (const { field } of texts) {
        const text: string | undefined = Reflect.get(row, field);
        if (text === undefined || text.length < LONG_CHARS) continue;
        tail.bytes += Buffer.byteLength(text);
        heaviest = Math.max(heaviest, tail.before + tail.bytes);
      }
    }
    if (heaviest === 0) return;
    const mb = Math.ceil(USUAL_MB / 2 + 2 * heaviest / 1e6);
    const grows = mb > this.#saved.mb;
    if (grows) this.#saved.mb = mb;
    writeFileAtomic.sync(this.#path, JSON.stringify(this.#saved), { fsync: grows });
    if (grows) await this.#apply(connection);
  }

  /** Runs `work` with room for one thread to copy whole tables, for which it holds a group several times. One at a time. */
  async forCopying<Result>(connection: DuckDBConnection, work: () => Promise<Result>): Promise<Result> {
    try {
      this.#copying = true;
      await this.#apply(connection);
      return await work();
    } finally {
      this.#copying = false;
      // It fails if a statement holds more than that just now, and the limit then stays up.
      await this.#apply(connection).catch(() => {});
    }
  }

  /** Lowering the limit for a moment makes the engine hand its free memory back. Nothing may run meanwhile. */
  async release(connection: DuckDBConnection): Promise<void> {
    await connection.run(`SET memory_limit = '${RESTING_MB}MB'`).finally(() => this.#apply(connection));
  }

  async #apply(connection: DuckDBConnection): Promise<void> {
    await connection.run(`SET memory_limit = '${this.setting}'`);
  }
}
