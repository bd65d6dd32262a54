import type { FileTree, Folder } from "./file_tree.ts";

/** Goes round some of the trees' folders, using no more than a set share of the time. */
export class FolderPoller {
  #round?: Iterator<[FileTree, Folder]>;
  #creditMs = 0;
  #creditedAt = performance.now();

  constructor(private readonly share: number, private readonly picks: (folder: Folder) => boolean) {}

  poll(trees: FileTree[]): void {
    const start = performance.now();
    const until = start + this.#creditMs + (start - this.#creditedAt) * this.share;
    this.#round ??= this.#folders(trees);
    while (this.#round && performance.now() < until) {
      const { done, value } = this.#round.next();
      if (done) this.#round = undefined;
      else if (trees.includes(value[0]) && this.picks(value[1])) value[0].poll(value[1]);
    }
    // One large folder may overdraw, and is paid for by waiting.
    this.#creditedAt = performance.now();
    this.#creditMs = Math.min(0, until - this.#creditedAt);
  }

  *#folders(trees: FileTree[]): Generator<[FileTree, Folder]> {
    for (const tree of trees) for (const folder of tree.folders.values()) yield [tree, folder];
  }
}
