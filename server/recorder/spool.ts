import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { pause } from "../../shared/waiting.ts";
import { StoreUnavailable } from "../../store/engine.ts";
import type { Batch } from "../../store/store.ts";

const RETRY_MS = 1000;
const PER_REPLAY = { files: 200, bytes: 8 << 20 };
/** What the smallest file takes on disk. */
const BLOCK_BYTES = 4096;

interface Kept {
  path: string;
  bytes: number;
}

/**
 * Keeps batches on disk while the store is unavailable, and stores them when it is back. A file goes only after its
 * batch is stored, and storing a batch again changes nothing, so a crash at any point neither loses nor doubles one.
 */
export class Spool {
  #waiting: Kept[] = [];
  #bytes = 0;
  #lastNumber = 0;
  #replaying?: Promise<void>;
  readonly #stopping = new AbortController();

  constructor(
    private readonly folder: string,
    private readonly maxBytes: number,
    private readonly store: (batch: Batch) => Promise<void>,
  ) {
    for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
      const path = join(folder, name);
      // Anything else is half written, and was never acknowledged.
      if (!/^\d+\.batch$/.test(name)) continue;
      const bytes = onDisk(statSync(path).size);
      this.#waiting.push({ path, bytes });
      this.#bytes += bytes;
      this.#lastNumber = parseInt(name);
    }
  }

  /** How many batches wait. */
  get size(): number {
    return this.#waiting.length;
  }

  /** Resolves once the batch is stored or on disk. @throws if there is no room for it. */
  async write(batch: Batch): Promise<void> {
    try {
      if (this.size === 0) return await this.store(batch);
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) throw error;
    }
    await this.#keep(batch);
    this.replay();
  }

  /** Stores what waits, in the background, for as long as that takes. */
  replay(): void {
    if (this.size > 0 && !this.#stopping.signal.aborted) this.#replaying ??= this.#replay();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#replaying;
  }

  async #keep(batch: Batch): Promise<void> {
    const content = serialize(batch);
    const bytes = onDisk(content.length);
    if (this.#bytes + bytes > this.maxBytes) {
      throw new Error(
        `the database is unavailable, and the ${this.maxBytes >> 20} MB that may wait for it are used up`,
      );
    }
    const path = join(this.folder, `${String(++this.#lastNumber).padStart(12, "0")}.batch`);
    this.#bytes += bytes;
    try {
      await Deno.mkdir(this.folder, { recursive: true });
      await writeFileAtomic(path, content, { mode: 0o600 });
      // The file's name must reach the disk too. Windows has no way to ask for that.
      using folder = Deno.build.os === "windows" ? undefined : await Deno.open(this.folder);
      await folder?.sync();
    } catch (error) {
      this.#bytes -= bytes;
      throw error;
    }
    this.#waiting.push({ path, bytes });
  }

  async #replay(): Promise<void> {
    const { signal } = this.#stopping;
    // While the store is down, one batch is enough to find that out.
    for (let files = 1; this.size > 0 && !signal.aborted;) {
      let bytes = 0;
      const group = this.#waiting.slice(0, files)
        .filter((kept, index) => (bytes += kept.bytes) <= PER_REPLAY.bytes || index === 0);
      const settled = await Promise.all(group.map((kept) => this.#settle(kept)));
      this.#waiting = this.#waiting.filter((_, index) => !settled[index]);
      files = settled.every(Boolean) ? PER_REPLAY.files : 1;
      if (files === 1) await pause(RETRY_MS, signal);
    }
    this.#replaying = undefined;
  }

  /** @returns whether the batch is done with. One that is refused stays on disk, for the next start to try again. */
  async #settle({ path, bytes }: Kept): Promise<boolean> {
    try {
      await this.store(deserialize(Deno.readFileSync(path)));
      await Deno.remove(path);
      this.#bytes -= bytes;
    } catch (error) {
      if (error instanceof StoreUnavailable) return false;
      log("error", "A batch that waited for the database cannot be stored", { path, error: messageOf(error) });
    }
    return true;
  }
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
