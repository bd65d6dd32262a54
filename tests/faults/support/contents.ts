import { PORTABLE_TABLES } from "../../../store/data/restore.ts";
import { countedCalls } from "../../../store/tables.ts";
import type { Tma1 } from "../../support/server.ts";

/** For each table, how many rows it has and a sum of their hashes, so that any lost, doubled or altered row shows. */
export async function contents(tma1: Tma1) {
  const tables: Record<string, string> = {};
  for (const { name } of [...PORTABLE_TABLES, countedCalls]) {
    const [{ rows, sum }] = await tma1.query(
      `SELECT count(*) AS rows, CAST(sum(hash(t)) AS TEXT) AS sum FROM ${name} t`,
    );
    tables[name] = `${rows} rows, ${sum}`;
  }
  return tables;
}

/** The sessions in which search finds the rare word of a generated history. */
export async function rareHits(tma1: Tma1): Promise<string[]> {
  await tma1.settled();
  const { stdout } = await tma1.run(["search", "--all-projects", "--days", "36500", "--json", "xylophonic"]);
  return JSON.parse(stdout).sessions.map(({ session_id }) => session_id).sort();
}
