import { UserError } from "../../shared/errors.ts";
import { absentRows } from "../absent_rows.ts";
import type { Reader, Writer } from "../engine.ts";
import { mergeRows } from "../merge_rows.ts";
import { FORMAT_VERSION, storedVersion } from "../migrations.ts";
import { forgetPrices } from "../prices/reprice.ts";
import { join, raw, sql } from "../sql.ts";
import type { Store } from "../store.ts";
import { column, type RowOf, type Table } from "../table.ts";
import { countedCalls, forgotten, journal, transcripts } from "../tables.ts";
import { placeTraces } from "../trace_sessions.ts";
import { pagesOf } from "./read_rows.ts";
import { PORTABLE_TABLES, restoreRows } from "./restore.ts";
import type { Recorded, Tombstones } from "./tombstones.ts";

export interface TableCounts {
  table: string;
  source: number;
  /** With what it held before. */
  target: number;
  /** The source's rows that should be in the target and are not. */
  missing: number;
}

/** This machine's own. How far its transcripts are read goes last, once all that was read from them is there. */
const OWN_TABLES: readonly Table[] = [journal, transcripts];

/**
 * Merges all of `source` into `target`, and looks every row up again. Run again, it writes only what is not there yet.
 *
 * @throws {UserError} if the source is of another format.
 */
export async function copyStore(
  source: Reader,
  target: Store,
  onProgress: (table: string, rows: number) => void,
): Promise<TableCounts[]> {
  if (await storedVersion(source) !== FORMAT_VERSION) {
    throw new UserError(
      "The store to copy has another format than this tma1's. Run the server on it once, or upgrade.",
    );
  }
  // Calls are derived again as their reports arrive. The next start brings them to the user's own prices.
  await forgetPrices(target.engine, target.host);

  const counts: TableCounts[] = [];
  for (const table of [...PORTABLE_TABLES, countedCalls, ...OWN_TABLES]) {
    const isOwn = OWN_TABLES.includes(table);
    const where = isOwn ? sql`host = ${target.host}` : raw("TRUE");
    const count = async (reader: Reader): Promise<number> =>
      (await reader.query<{ n: number }>(sql`SELECT count(*) AS n FROM ${table} WHERE ${where}`))[0]!.n;
    const expected = await count(source);
    let [read, missing] = [0, 0];
    for await (const rows of table === countedCalls ? [] : pagesOf(source, table)) {
      const page = rows.filter((row) => !isOwn || Reflect.get(row, "host") === target.host);
      missing += await target.change(async (writer, tombstones, context) => {
        if (table === transcripts) await mergeRows(writer, table, page, (_, copied) => copied);
        else await restoreRows(writer, tombstones, table, page as Recorded[], context);
        return table === forgotten ? 0 : await countMissing(writer, tombstones, table, page);
      });
      onProgress(table.name, read += page.length);
    }
    if (table !== countedCalls) missing += Math.max(0, expected - read);
    counts.push({ table: table.name, source: expected, target: await count(target), missing });
  }
  return counts;
}

/** A row is accounted for if the target has its key, has forgotten it, or has filed it under its trace's session. */
async function countMissing(
  writer: Writer,
  tombstones: Tombstones,
  table: Table,
  rows: RowOf<Table>[],
): Promise<number> {
  const doubtful = (await absentRows(writer, table, rows) as Recorded[]).filter((row) => !tombstones.covers(row));
  if (doubtful.length === 0) return 0;
  const rehome = await placeTraces(writer, [], doubtful.flatMap(({ sessionId }) => sessionId ?? []));
  const found = await writer.query<object>(
    sql`SELECT ${join(table.key.map(column))} FROM ${table} WHERE ${table.withKeysOf(doubtful)}`,
  );
  const keys = new Set(found.map((row) => table.keyOf(row)));
  return doubtful.filter((row) => !keys.has(table.keyOf(row)) && rehome(row) === row).length;
}
