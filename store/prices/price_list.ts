import { digest } from "../../shared/digest.ts";
import { PRICE_LIST_VERSION, VERSION } from "../../shared/version.ts";
import type { Call } from "../calls/merge.ts";
import { listedRates } from "./listed_rates.ts";
import { type Overrides, ownRates } from "./overrides.ts";
import { costAt, type Purchase, type Rates } from "./rates.ts";

/** The bundled prices, under the user's own. */
export class PriceList {
  /** Differs whenever a cost may: with the user's prices, with the bundled list, and with tma1's own rules. */
  readonly stamp: string;

  constructor(readonly overrides: Overrides = new Map()) {
    this.stamp = digest(JSON.stringify([VERSION, PRICE_LIST_VERSION, [...overrides]]));
  }

  ratesFor(purchase: Purchase): Rates | undefined {
    const entry = this.overrides.get(purchase.model.toLowerCase());
    if (typeof entry !== "string") return ownRates(entry ?? [], purchase) ?? listedRates(purchase);
    const target = this.overrides.get(entry.toLowerCase());
    return ownRates(Array.isArray(target) ? target : [], purchase) ??
      listedRates({ ...purchase, model: entry, provider: undefined });
  }

  /** The call with its cost, which is left unknown if its model or its usage is. */
  price(call: Call): Call {
    const { ts, model, provider, serviceTier, inputTokens, outputTokens } = call;
    const allInput = (inputTokens ?? 0) + (call.cacheReadTokens ?? 0) + (call.cacheCreationTokens ?? 0);
    const measured = inputTokens !== undefined || outputTokens !== undefined;
    const usedNothing = allInput === 0 && !outputTokens && (measured || call.error !== undefined);
    if (usedNothing) return { ...call, costUsd: 0, cacheSavedUsd: 0 };
    const rates = measured && model !== undefined && this.ratesFor({ ts, model, provider, serviceTier, allInput });
    return { ...call, ...rates ? costAt(rates, call) : { costUsd: undefined, cacheSavedUsd: undefined } };
  }
}
