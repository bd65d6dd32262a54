import type { PriceList } from "../prices/price_list.ts";
import { tableNames, viewsFor } from "./catalog.ts";
import type { QueryResult, SizeLimits } from "./query_result.ts";
import type { QuerySession } from "./session.ts";
import { isBlank, tokensOf } from "./tokens.ts";

const SHOW_TABLES = /^show tables(?: like '([^']*)')?$/i;
const DESCRIBE_TABLE = /^(?:desc(?:ribe)?(?: table)?|show columns (?:from|in)) (\w+|"[^"]+")$/i;

/**
 * Runs a user's statement on the published tables.
 *
 * @throws {QueryError}
 */
export async function runQuery(
  session: QuerySession,
  text: string,
  limits: SizeLimits,
  prices: PriceList,
): Promise<QueryResult> {
  const words = tokensOf(text).filter((token) => !isBlank(token)).join(" ").replace(/ ;$/, "");
  const show = SHOW_TABLES.exec(words);
  if (show) {
    const names = await tableNames(session, show[1]);
    return listing(["Tables"], names.map((name) => [name]), limits);
  }
  const table = DESCRIBE_TABLE.exec(words)?.[1];
  if (table) {
    const { columns } = await runQuery(session, `SELECT * FROM ${table} LIMIT 0`, limits, prices);
    return listing(["Column", "Type"], columns.map(({ name, type }) => [name, type]), limits);
  }
  const statement = await session.check(text);
  return await session.run(statement, await viewsFor(session, statement, prices), limits);
}

function listing(names: string[], rows: string[][], { maxRows }: SizeLimits): QueryResult {
  return {
    columns: names.map((name) => ({ name, type: "String" })),
    rows: rows.slice(0, maxRows),
    truncated: rows.length > maxRows,
  };
}
