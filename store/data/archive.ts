/** An export is a folder with one Parquet file for each table. */
import { join } from "node:path";
import { stagingIn } from "../../shared/data_dir.ts";
import { DuckDbEngine } from "../duckdb/engine.ts";
import { ParquetFolder, writeParquet } from "../duckdb/parquet_folder.ts";
import type { Engine } from "../engine.ts";
import { VIEWS } from "../published/views.ts";
import type { Store } from "../store.ts";
import type { Table } from "../table.ts";
import { countedCalls, TABLES } from "../tables.ts";
import { type Amount, measure } from "./amount.ts";
import { readManifest, type RowCounts, writeManifest } from "./manifest.ts";
import { pagesOf } from "./read_rows.ts";
import { PORTABLE_TABLES, restoreRows } from "./restore.ts";

/** For analysis elsewhere. An import derives it again, at its own prices. */
const CALLS = "tma1_llm_calls";

/** Writes the store as it is at one moment. @param folder an empty one in the staging folder. */
export async function exportArchive({ engine }: Store, folder: string): Promise<Amount> {
  if (engine instanceof DuckDbEngine) return await writeFiles(engine, folder);

  // Only the embedded engine writes Parquet, so another's rows pass through one.
  const scratch = await Deno.makeTempDir({ dir: folder });
  const staged = stagingIn(scratch);
  const copy = await DuckDbEngine.open(scratch);
  try {
    await copyRows(engine, copy);
    const amount = await writeFiles(copy, staged);
    for (const { name } of Deno.readDirSync(staged)) await Deno.rename(join(staged, name), join(folder, name));
    return amount;
  } finally {
    await copy.close();
    await Deno.remove(scratch, { recursive: true });
  }
}

function writeFiles(engine: DuckDbEngine, folder: string): Promise<Amount> {
  return engine.snapshot(async (reader) => {
    const rows: RowCounts = {};
    for (const name of [CALLS, ...PORTABLE_TABLES.map(({ name }) => name)]) {
      rows[name] = await writeParquet(reader, name, folder);
    }
    await writeManifest(folder, rows);
    return measure(reader);
  });
}

async function copyRows(source: Engine, copy: Engine): Promise<void> {
  await copy.createTables(TABLES);
  await copy.defineViews(VIEWS);
  // With no snapshots to be had, writes wait their turn.
  await source.write(async (reader) => {
    for (const table of [countedCalls, ...PORTABLE_TABLES] as Table[]) {
      for await (const page of pagesOf(reader, table)) await copy.write((writer) => writer.append(table, page));
    }
  });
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
    for await (const page of files.pages(table, rows[table.name]!)) {
      await store.change((writer, tombstones, context) => restoreRows(writer, tombstones, table, page, context));
    }
  }
  const after = await measure(store);
  const gain = (what: keyof Amount): number => Math.max(0, after[what] - before[what]);
  return { sessions: gain("sessions"), calls: gain("calls"), messages: gain("messages") };
}
