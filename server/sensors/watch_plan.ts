import { attempt } from "../../shared/attempt.ts";
import type { FileTree, Folder } from "./file_tree.ts";

const MAX_WATCHES = 8_192;

/** A user's watches are limited, and most are left for their editor and dev servers. */
export function watchLimit(): number {
  const allowed = Number(attempt(() => Deno.readTextFileSync("/proc/sys/fs/inotify/max_user_watches")));
  return Math.min(MAX_WATCHES, Math.floor(allowed / 4) || MAX_WATCHES);
}

/** The roots, then the folders that were written most recently, with each tree taking its turn. */
export function watchPlan(trees: FileTree[], limit: number): Folder[] {
  const ranked = trees.flatMap((tree) => {
    const [root, ...others] = tree.folders.values();
    others.sort((a, b) => b.writtenAt - a.writtenAt);
    return [root!, ...others].slice(0, limit).map((folder, rank) => ({ folder, rank }));
  });
  return ranked.sort((a, b) => a.rank - b.rank).slice(0, limit).map(({ folder }) => folder);
}
