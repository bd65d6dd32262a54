/** The rates of the bundled price list. */
import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import { RecentMap } from "../../shared/recent_map.ts";
import { findListing } from "./find_listing.ts";
import type { Purchase, Rates } from "./rates.ts";

/** Prices change by date and by time of day, but not within a quarter of an hour. */
const SLOT_MS = 15 * 60_000;

/** Asking the list takes longer than reading the call did. */
const recent = new RecentMap<string, ModelPrice | false>(1000);

export function listedRates(purchase: Purchase): Rates | undefined {
  const { ts, model, provider, serviceTier, allInput } = purchase;
  const key = [Math.floor(ts / SLOT_MS), model, provider, serviceTier].join("\0");
  const prices = recent.touch(key, () => listedPrices(purchase) ?? false);
  if (!prices) return undefined;

  const rate = (name: string): number | undefined => {
    const price = prices[name];
    return typeof price === "object"
      ? price.tiers.findLast(({ start }) => allInput > start)?.price ?? price.base
      : price;
  };
  const input = rate("input_mtok") ?? 0;
  const cacheWrite = rate("cache_write_mtok") ?? input;
  const output = rate("output_mtok") ?? 0;
  return {
    input,
    cacheRead: rate("cache_read_mtok") ?? input,
    cacheWrite,
    cacheWrite1h: rate("cache_write_1h_mtok") ?? cacheWrite,
    output,
    reasoning: rate("output_reasoning_mtok") ?? output,
    perCall: (rate("requests_kcount") ?? 0) / 1000,
  };
}

function listedPrices({ ts, model, provider, serviceTier }: Purchase): ModelPrice | undefined {
  const listing = findListing(model, provider);
  if (!listing) return undefined;
  // Fast mode costs a multiple of the standard rate, so that rate is no estimate of it.
  if (serviceTier === "fast" && !listing.model.price_variants?.some(({ when }) => when.service_tier === "fast")) return;
  const priceContext = serviceTier === undefined
    ? undefined
    : { [serviceTier === "batch" ? "processing" : "service_tier"]: serviceTier };
  const options = { providerId: listing.providerId, timestamp: new Date(ts), priceContext };
  const prices = calcPrice({}, listing.name, options)!.model_price;
  // An entry without prices is a free model. One with only others is billed by the second or the image.
  const units = Object.keys(prices);
  return units.length === 0 || units.includes("input_mtok") || units.includes("output_mtok") ? prices : undefined;
}
