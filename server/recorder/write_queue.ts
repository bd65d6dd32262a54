import { StoreUnavailable } from "../../store/engine.ts";
import type { Batch } from "../../store/store.ts";

interface Waiting extends PromiseWithResolvers<void> {
  batch: Batch;
}

/** Batches that arrive while one write is under way share the next, and with it one sync to disk. */
export class WriteQueue {
  size = 0;
  #waiting: Waiting[] = [];
  #draining?: Promise<void>;

  constructor(private readonly write: (batches: Batch[]) => Promise<void>) {}

  /** Resolves once the batch is stored. */
  add(batch: Batch): Promise<void> {
    const waiting = { batch, ...Promise.withResolvers<void>() };
    this.#waiting.push(waiting);
    this.size++;
    this.#draining ??= this.#drain();
    return waiting.promise.finally(() => this.size--);
  }

  async drained(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) await this.#writeTogether(this.#waiting.splice(0));
    this.#draining = undefined;
  }

  async #writeTogether(group: Waiting[]): Promise<void> {
    try {
      await this.write(group.map(({ batch }) => batch));
      for (const { resolve } of group) resolve();
    } catch (error) {
      // One bad batch must not take the others with it.
      const mayBeOneBatch = group.length > 1 && !(error instanceof StoreUnavailable);
      for (const waiting of group) {
        if (mayBeOneBatch) await this.#writeTogether([waiting]);
        else waiting.reject(error);
      }
    }
  }
}
