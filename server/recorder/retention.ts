import { messageOf, UserError } from "../../shared/errors.ts";
import type { Amount } from "../../store/data/amount.ts";
import { eraseBefore } from "../../store/data/erase_before.ts";
import { forget, type Selection } from "../../store/data/forget.ts";
import { JOURNAL_MS } from "../../store/journal.ts";
import { projectRecaps } from "../../store/reports/recaps.ts";
import type { Store } from "../../store/store.ts";

/** Takes data out of the store, and out of everything that was made from it. */
export class Retention {
  /** Above zero while expired data may still be read. */
  pending = 0;

  /** @param refold makes the live state again from what the store still holds. */
  constructor(
    private readonly store: Store,
    private readonly ttlMs: number | undefined,
    private readonly refold: () => Promise<void>,
  ) {}

  /** @throws {UserError} unless the selection names exactly one session or project. */
  async forget(selection: Selection, dryRun: boolean): Promise<Amount> {
    const amount = await this.store.change((writer, tombstones) => forget(writer, tombstones, selection, dryRun));
    if (dryRun) return amount;
    await this.refold();
    await this.store.engine.purge?.().catch((error) => {
      throw new UserError(`It is forgotten, but its bytes may still be in the store's file: ${messageOf(error)}`);
    });
    return amount;
  }

  /** Removes what is older than `TMA1_DATA_TTL`. */
  async expire(): Promise<void> {
    const { store, ttlMs } = this;
    if (ttlMs === undefined) return;
    this.pending++;
    try {
      const horizon = Math.max(0, Date.now() - ttlMs);
      // Hooks wait for a refold, so there is one only if memory can hold something that old.
      const inMemory = ttlMs < JOURNAL_MS || (await projectRecaps(store)).some(({ ts }) => ts < horizon);
      await store.change((writer) => eraseBefore(writer, horizon));
      if (inMemory) await this.refold();
    } finally {
      this.pending--;
    }
  }
}
