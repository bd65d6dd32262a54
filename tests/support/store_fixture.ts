import { fileURLToPath } from "node:url";
import { digest } from "../../shared/digest.ts";
import type { Reader } from "../../store/engine.ts";
import { identifier, join, sql } from "../../store/sql.ts";

export const STORE_FIXTURES = fileURLToPath(new URL("../fixtures/stores", import.meta.url));

export interface TableSummary {
  columns: string;
  rows: number;
  digest: string;
}

/** Changes with any value in those columns of the table. */
export async function summaryOf(reader: Reader, table: string, columns: string[]): Promise<TableSummary> {
  const rows = await reader.query<object>(sql`SELECT ${join(columns.map(identifier))} FROM ${identifier(table)}`);
  const texts = rows.map((row) => JSON.stringify(Object.values(row))).sort();
  return { columns: columns.join(" "), rows: rows.length, digest: digest(texts.join("\n")) };
}
