import { existsSync } from "node:fs";
import type { Folder } from "./file_tree.ts";

/** Deno compares each removed path with every watched one. This many comparisons take about a second. */
const FLOOD_COMPARISONS = 500_000;
const FLOOD_WINDOW_MS = 10_000;
/** Closing a watch drops the events that wait in it, so one that is replaced stays open this long. */
const HANDOVER_MS = 250;

export interface WatcherOptions {
  /** Where the system watches a whole tree for the price of one folder. */
  recursive: boolean;
  onPath(path: string): void;
  /** Events were lost, or are too many. Nothing is watched any more. */
  onOverflow(): void;
}

/**
 * One watch on the folders of every checkout. Deno tests each event against each watch's paths in turn, until one
 * holds it, so a single watch with the roots first is the only arrangement whose cost does not grow with the tree.
 */
export class FolderWatcher {
  /** Each watched folder's identity. */
  #watched = new Map<string, string>();
  #watcher?: Deno.FsWatcher;
  readonly #replaced = new Map<Deno.FsWatcher, ReturnType<typeof setTimeout>>();
  #window = { start: 0, comparisons: 0 };

  constructor(private readonly options: WatcherOptions) {}

  covers({ path, identity }: Folder): boolean {
    return this.options.recursive ? this.#watcher !== undefined : this.#watched.get(path) === identity;
  }

  /**
   * Watches exactly these folders, with no gap for those that were watched already.
   *
   * @throws when the system refuses, and then keeps the watch that it had.
   */
  watch(folders: Folder[]): void {
    const kept = folders.filter(({ path, identity }) => this.#watched.get(path) === identity);
    if (kept.length === folders.length && kept.length === this.#watched.size) return;
    // Deno shares a path between watches, so a folder that took another's name is seen only once all have let it go.
    if (folders.filter(({ path }) => this.#watched.has(path)).length > kept.length) {
      this.#open(kept);
      this.#closeReplaced();
    }
    this.#open(folders);
  }

  close(): void {
    this.#open([]);
    this.#closeReplaced();
  }

  #closeReplaced(): void {
    for (const [watcher, timer] of this.#replaced) {
      clearTimeout(timer);
      watcher.close();
    }
    this.#replaced.clear();
  }

  #open(wanted: Folder[]): void {
    const folders = wanted.filter(({ path }) => existsSync(path));
    const { recursive } = this.options;
    const next = folders.length > 0 ? Deno.watchFs(folders.map(({ path }) => path), { recursive }) : undefined;
    const old = this.#watcher;
    if (old) this.#replaced.set(old, setTimeout(() => this.#replaced.delete(old) && old.close(), HANDOVER_MS));
    this.#watcher = next;
    this.#watched = new Map(folders.map(({ path, identity }) => [path, identity]));
    if (next) this.#listen(next).catch(() => this.#overflow(next));
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    for await (const { kind, paths, flag } of watcher) {
      for (const path of paths) this.options.onPath(path);
      if (flag === "rescan" || (kind === "remove" && this.#isFlood())) return this.#overflow(watcher);
    }
  }

  #isFlood(): boolean {
    if (performance.now() - this.#window.start > FLOOD_WINDOW_MS) {
      this.#window = { start: performance.now(), comparisons: 0 };
    }
    return (this.#window.comparisons += this.#watched.size) > FLOOD_COMPARISONS;
  }

  #overflow(watcher: Deno.FsWatcher): void {
    if (watcher !== this.#watcher) return;
    this.#window.comparisons = 0;
    this.close();
    this.options.onOverflow();
  }
}
