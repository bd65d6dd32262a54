import { join } from "node:path";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { Serial } from "../../shared/serial.ts";
import { StoreUnavailable } from "../../store/engine.ts";
import { parseOverrides, readPriceFile } from "../../store/prices/overrides.ts";
import { PriceList } from "../../store/prices/price_list.ts";
import { forgetPrices, reprice } from "../../store/prices/reprice.ts";
import type { Store } from "../../store/store.ts";

const LOOK_EVERY_MS = 2000;

/** Keeps every stored cost in step with the user's `prices.json` and with the bundled list. */
export class Pricing {
  /** How many changes of the file are yet to reach every call. */
  pending = 0;
  readonly #path: string;
  readonly #runs = new Serial();
  readonly #stopping = new AbortController();
  #seen?: string;
  #settled: Promise<void> = Promise.resolve();
  #timer?: ReturnType<typeof setInterval>;

  constructor(private readonly store: Store, dataDir: string) {
    this.#path = join(dataDir, "prices.json");
    this.look();
  }

  follow(): void {
    this.#timer = setInterval(() => this.look(), LOOK_EVERY_MS);
  }

  /** Resolves once every call stands at the prices now on disk. @throws {UserError} if the file is faulty. */
  upToDate(): Promise<void> {
    this.look();
    return this.#settled;
  }

  /** Takes up the file if it has changed. While it is faulty, new calls are priced as before. */
  look(): void {
    const text = readPriceFile(this.#path);
    if (String(text) === this.#seen) return;
    this.#seen = String(text);
    this.pending++;
    this.#settled = this.#apply(text).finally(() => this.pending--);
    this.#settled.catch((error) =>
      log(error instanceof StoreUnavailable ? "debug" : "warn", "Cannot apply the prices", { error: messageOf(error) })
    );
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopping.abort();
    await this.#runs.run(() => Promise.resolve());
  }

  async #apply(text: string | Error): Promise<void> {
    const { engine, host } = this.store;
    let prices: PriceList;
    try {
      if (text instanceof Error) throw text;
      prices = this.store.prices = new PriceList(parseOverrides(text, this.#path));
    } catch (error) {
      await this.#runs.run(() => forgetPrices(engine, host));
      throw error;
    }
    await this.#runs.run(() => reprice(engine, host, prices, this.#stopping.signal)).catch((error) => {
      // The fault is the store's, so the same file is tried again.
      this.#seen = undefined;
      throw error;
    });
  }
}
