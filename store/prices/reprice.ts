import type { Call } from "../calls/merge.ts";
import type { Engine } from "../engine.ts";
import { rewriteRows } from "../merge_rows.ts";
import { type Sql, sql } from "../sql.ts";
import { countedCalls, pricesApplied } from "../tables.ts";
import type { PriceList } from "./price_list.ts";

/** Bounds memory, and how long other writes wait. */
const CALLS_PER_WRITE = 10_000;

/** Brings a machine's stored calls to `prices`, unless they are there. If it is cut short, the next run starts over. */
export async function reprice(engine: Engine, host: string, prices: PriceList, signal: AbortSignal): Promise<void> {
  const ofHost = sql`host = ${host}`;
  const [applied] = await engine.query<{ stamp: string }>(sql`SELECT stamp FROM ${pricesApplied} WHERE ${ofHost}`);
  if (applied?.stamp === prices.stamp) return;
  if (applied) await forgetPrices(engine, host);

  for (let after: number | undefined = -1; after !== undefined;) {
    if (signal.aborted) return;
    const later: Sql = sql`${ofHost} AND ts > ${new Date(after)}`;
    after = await engine.write(async (writer) => {
      const [page] = await writer.query<{ lastAt?: number }>(sql`
        SELECT max(ts) AS last_at
        FROM (SELECT ts FROM ${countedCalls} WHERE ${later} ORDER BY ts LIMIT ${CALLS_PER_WRITE}) page`);
      if (page?.lastAt === undefined) {
        await writer.append(pricesApplied, [{ ts: Date.now(), host, stamp: prices.stamp }]);
        return undefined;
      }
      const calls = await writer.query<Call>(
        sql`SELECT * FROM ${countedCalls} WHERE ${later} AND ts <= ${new Date(page.lastAt)}`,
      );
      await rewriteRows(writer, countedCalls, calls, calls.map((call) => prices.price(call)));
      return page.lastAt;
    });
  }
}

/** Notes that a machine's calls may no longer all stand at one list of prices. */
export function forgetPrices(engine: Engine, host: string): Promise<void> {
  return engine.write((writer) => writer.remove(pricesApplied, sql`host = ${host}`));
}
