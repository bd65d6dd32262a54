/** An export is a folder with one Parquet file for each table. */
import { UserError } from "../../shared/errors.ts";
import { DuckDbEngine } from "../duckdb/engine.ts";
import { ParquetFolder, writeParquet } from "../duckdb/parquet_folder.ts";
import type { Store } from "../store.ts";
import { type Amount, measure } from "./amount.ts";
import { readManifest, type RowCounts, writeManifest } from "./manifest.ts";
import { PORTABLE_TABLES, restoreRows } from "./restore.ts";
import type { Recorded } from "./tombstones.ts";

/** For analysis elsewhere. An import derives it again, at its own prices. */
const CALLS = "tma1_llm_calls";

/** Writes the store as it is at one moment. @param folder an empty one in the staging folder. */
export async function exportArchive({ engine }: Store, folder: string): Promise<Amount> {
  if (!(engine instanceof DuckDbEngine)) throw new UserError("Only the embedded store can be exported.");
  const rows: RowCounts = {};
  const amount = await engine.snapshot(async (reader) => {
    for (const name of [CALLS, ...PORTABLE_TABLES.map(({ name }) => name)]) {
      rows[name] = await writeParquet(reader, name, folder);
    }
    return measure(reader);
  });
  await writeManifest(folder, rows);
  return amount;
}

/**
 * Merges an export into the store, a page at a time so that recording goes on. After a failure it can be run again.
 *
 * @returns how much the store grew meanwhile.
 * @throws {UserError} before anything is written, if a file is missing or damaged.
 */
export async function importArchive(store: Store, folder: string): Promise<Amount> {
  const rows = await readManifest(folder);
  using files = await ParquetFolder.open(folder);
  const tables = PORTABLE_TABLES.filter(({ name }) => name in rows);
  for (const table of tables) await files.verify(table, rows[table.name]!);
  const before = await measure(store);
  for (const table of tables) {
    for await (const page of files.pages<Recorded>(table, rows[table.name]!)) {
      await store.change((writer, tombstones, context) => restoreRows(writer, tombstones, table, page, context));
    }
  }
  const after = await measure(store);
  const gain = (what: keyof Amount): number => Math.max(0, after[what] - before[what]);
  return { sessions: gain("sessions"), calls: gain("calls"), messages: gain("messages") };
}
