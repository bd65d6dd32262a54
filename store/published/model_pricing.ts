import { waitForUpdate } from "@pydantic/genai-prices";
import { namesIn } from "../prices/find_listing.ts";
import type { PriceList } from "../prices/price_list.ts";
import { join, type Sql, sql } from "../sql.ts";

/** Today's base prices. A longer pattern has a lower priority, so that the first match is the most specific. */
export async function modelPricing(prices: PriceList): Promise<Sql> {
  // With no updater set, this gives the bundled list and fetches nothing.
  const providers = (await waitForUpdate())!.filter((provider) => provider.model_match);
  const listed = providers.flatMap(({ models }) => models.flatMap(({ id, match }) => [id, ...namesIn(match)]));
  const patterns = new Set([...prices.overrides.keys(), ...listed]);
  const rows = [...patterns].sort((a, b) => b.length - a.length).flatMap((model, index) => {
    const rates = prices.ratesFor({ model, ts: Date.now(), allInput: 0 });
    return rates ? sql`(${model}, ${index + 1}, ${rates.input}, ${rates.output})` : [];
  });
  return sql`
    SELECT CAST('1970-01-01' AS TIMESTAMP) AS ts, model_pattern, CAST(priority AS INTEGER) AS priority,
      CAST(input_price AS DOUBLE) AS input_price, CAST(output_price AS DOUBLE) AS output_price
    FROM (VALUES ${join(rows)}) AS prices (model_pattern, priority, input_price, output_price)`;
}
