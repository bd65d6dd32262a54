import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TABLES } from "../../store/tables.ts";
import type { Tma1 } from "./server.ts";

/** The tables that an import does not bring. */
export const OF_ONE_MACHINE = ["tma1_transcripts", "tma1_journal", "tma1_schema_version", "tma1_prices_applied"];

/** Every row of every stored table, sorted, as JSON. */
export async function storedRows(tma1: Tma1, leftOut: string[] = []) {
  await tma1.settled();
  const tables: Record<string, string[]> = {};
  for (const { name } of TABLES.filter(({ name }) => !leftOut.includes(name))) {
    const { rows } = await tma1.records(`SELECT CAST(to_json(t) AS TEXT) FROM ${name} t`);
    tables[name] = rows.flat().sort();
  }
  return tables;
}

/** The files of the data folder that hold `text` as it is. */
export function filesHolding(tma1: Tma1, text: string) {
  return readdirSync(tma1.dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);
}
