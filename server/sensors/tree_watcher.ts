import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import type { FileTree } from "./file_tree.ts";
import { FolderPoller } from "./folder_poller.ts";
import { FolderWatcher } from "./folder_watcher.ts";
import { watchLimit, watchPlan } from "./watch_plan.ts";

/** A path is looked at once it has been quiet this long, so that the steps of one save are seen as one. */
const SETTLE_MS = 60;
const MAX_SETTLE_MS = 1_000;
const SLICE_MS = 20;
const FLOOD_PAUSE_MS = 2_000;
const MAX_FLOOD_PAUSE_MS = 60_000;

export interface WatchOptions {
  maxWatches?: number;
  recursive?: boolean;
}

/** Keeps file trees up to date: by watches up to a limit, and by polling past it. */
export class TreeWatcher {
  readonly #watcher: FolderWatcher;
  readonly #pollers: FolderPoller[];
  readonly #recursive: boolean;
  readonly #pending = new Map<string, { first: number; last: number; seenAt: number }>();
  #limit: number;
  #planned?: { trees: FileTree[]; revisions: string };
  #planAfter = 0;
  #flood = { at: -Infinity, pauseMs: 0 };

  /** @param wake asks for `work` to be called after a time. */
  constructor(options: WatchOptions, private readonly wake: (afterMs: number) => void) {
    this.#limit = options.maxWatches ?? watchLimit();
    this.#recursive = options.recursive ?? Deno.build.os !== "linux";
    this.#watcher = new FolderWatcher({
      recursive: this.#recursive,
      onPath: (path) => {
        const last = performance.now();
        this.#pending.set(path, { first: this.#pending.get(path)?.first ?? last, last, seenAt: Date.now() });
        wake(SETTLE_MS);
      },
      onOverflow: () => this.#pause(),
    });
    this.#pollers = [
      new FolderPoller(0.003, (folder) => !this.#watcher.covers(folder)),
      // A network drive accepts a watch, and then reports only this machine's writes.
      new FolderPoller(0.0005, (folder) => this.#watcher.covers(folder)),
    ];
  }

  /** Does a slice of whatever is due. */
  work(trees: FileTree[]): void {
    const now = performance.now();
    for (const [path, { first, last, seenAt }] of this.#pending) {
      if (now - last < SETTLE_MS && now - first < MAX_SETTLE_MS) continue;
      this.#pending.delete(path);
      for (const tree of trees) tree.check(path, seenAt);
    }
    if (this.#pending.size > 0) this.wake(SETTLE_MS / 2);

    while (trees.filter((tree) => tree.advance()).length > 0) {
      if (performance.now() - now > SLICE_MS) return this.wake(0);
    }
    this.#plan(trees);
  }

  poll(trees: FileTree[]): void {
    // A scan would catch a save half done.
    if (this.#pending.size === 0) { for (const poller of this.#pollers) poller.poll(trees); }
  }

  close(): void {
    this.#watcher.close();
  }

  #plan(trees: FileTree[]): void {
    const start = performance.now();
    const revisions = trees.map((tree) => tree.revision).join();
    const known = trees.every((tree) => this.#planned?.trees.includes(tree));
    if (start < this.#planAfter || (known && revisions === this.#planned?.revisions)) return;

    const folders = trees.flatMap((tree) => [...tree.folders.values()].map((folder) => ({ tree, folder })));
    const uncovered = folders.filter(({ folder }) => !(known && this.#watcher.covers(folder)));
    try {
      this.#watcher.watch(watchPlan(trees, this.#recursive ? trees.length : this.#limit));
      this.#planned = { trees, revisions };
    } catch (error) {
      // A folder that has just vanished is no reason to watch fewer.
      if (!(error instanceof Deno.errors.NotFound)) this.#limit = Math.floor(Math.min(this.#limit, folders.length) / 2);
      log("warn", "Cannot watch every folder, so more are polled", { error: messageOf(error) });
    }
    // What changed between a folder's scan and the start of its watch has had no event.
    for (const { tree, folder } of uncovered) if (this.#watcher.covers(folder)) tree.enqueue(folder.path);
    this.#planAfter = performance.now() + 10 * (performance.now() - start);
    this.wake(0);
  }

  /** Sits out a flood, for longer each time that it is still going on. The next plan looks at everything again. */
  #pause(): void {
    const { at, pauseMs } = this.#flood;
    const next = performance.now() - at < MAX_FLOOD_PAUSE_MS + pauseMs ? 2 * pauseMs : FLOOD_PAUSE_MS;
    this.#flood = { at: performance.now(), pauseMs: Math.min(next, MAX_FLOOD_PAUSE_MS) };
    this.#planAfter = performance.now() + this.#flood.pauseMs;
    this.#planned = undefined;
  }
}
