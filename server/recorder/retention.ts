import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { stagingIn, storeDir } from "../../shared/data_dir.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import type { Settings } from "../../shared/settings.ts";
import type { Amount } from "../../store/data/amount.ts";
import { eraseBefore } from "../../store/data/erase_before.ts";
import { forget, type Selection } from "../../store/data/forget.ts";
import { JOURNAL_MS } from "../../store/journal.ts";
import { projectRecaps } from "../../store/reports/recaps.ts";
import type { Store } from "../../store/store.ts";
import type { Indexer } from "./indexer.ts";

const STAGED_MS = 60 * 60_000;

/** Takes data out of the store, and out of everything that was made from it. */
export class Retention {
  /** Above zero while expired data may still be read. */
  pending = 0;

  /** @param refold makes the live state again from what the store still holds. */
  constructor(
    private readonly store: Store,
    private readonly indexer: Indexer,
    private readonly settings: Settings,
    private readonly refold: () => Promise<void>,
  ) {}

  /** @throws {UserError} unless the selection names exactly one session or project. */
  async forget(selection: Selection, dryRun: boolean): Promise<Amount> {
    const amount = await this.store.change((writer, tombstones) => forget(writer, tombstones, selection, dryRun));
    if (dryRun) return amount;
    await Promise.all([this.refold(), this.indexer.erase()]);
    this.#dropStaged(Infinity);
    await this.store.engine.purge?.().catch((error) => {
      throw new UserError(`It is forgotten, but its bytes may still be in the store's file: ${messageOf(error)}`);
    });
    return amount;
  }

  /** Removes what is older than `TMA1_DATA_TTL`. */
  async expire(): Promise<void> {
    const { store, settings: { dataTtlMs: ttlMs } } = this;
    this.#dropStaged(Date.now() - STAGED_MS);
    if (ttlMs === undefined) return;
    this.pending++;
    try {
      const horizon = Math.max(0, Date.now() - ttlMs);
      // Hooks wait for a refold, so there is one only if memory can hold something that old.
      const inMemory = ttlMs < JOURNAL_MS || (await projectRecaps(store)).some(({ ts }) => ts < horizon);
      await store.change((writer, { onlyHost }) => eraseBefore(writer, horizon, onlyHost));
      this.indexer.sync();
      if (inMemory) await this.refold();
    } finally {
      this.pending--;
    }
  }

  /** An export stays in the staging folder if its command was stopped before it took the files. */
  #dropStaged(madeBefore: number): void {
    const staging = stagingIn(storeDir(this.settings.dataDir));
    for (const { name, isDirectory } of Deno.readDirSync(staging)) {
      const path = join(staging, name);
      const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (isDirectory && madeAt < madeBefore) rmSync(path, { recursive: true, force: true });
    }
  }
}
