import { calcPrice, type MatchLogic, type ModelPrice, waitForUpdate } from "@pydantic/genai-prices";
import { join, type Sql, sql } from "../sql.ts";

/** Today's base prices. A longer pattern has a lower priority, so that the first match is the most specific. */
export async function modelPricing(): Promise<Sql> {
  // With no updater set, this gives the bundled list and fetches nothing.
  const providers = (await waitForUpdate())!.filter((provider) => provider.model_match);
  const patterns = new Set(
    providers.flatMap(({ models }) => models.flatMap(({ id, match }) => [id, ...literalsOf(match)])),
  );
  const rows = [...patterns].sort((a, b) => b.length - a.length).flatMap((pattern, index) => {
    const price = calcPrice({}, pattern)?.model_price;
    return price ? sql`(${pattern}, ${index + 1}, ${base(price.input_mtok)}, ${base(price.output_mtok)})` : [];
  });
  return sql`
    SELECT CAST('1970-01-01' AS TIMESTAMP) AS ts, model_pattern, CAST(priority AS INTEGER) AS priority,
      CAST(input_price AS DOUBLE) AS input_price, CAST(output_price AS DOUBLE) AS output_price
    FROM (VALUES ${join(rows)}) AS prices (model_pattern, priority, input_price, output_price)`;
}

function literalsOf(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(literalsOf);
  return "and" in match || "regex" in match ? [] : Object.values(match);
}

function base(price: ModelPrice[string]): number {
  return typeof price === "object" ? price.base : price ?? 0;
}
