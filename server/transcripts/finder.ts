import { join } from "node:path";
import type { TranscriptSource } from "../../adapters/adapter.ts";
import { ADAPTERS } from "../../adapters/registry.ts";
import type { AgentSource } from "../../perception/events.ts";
import { attempt } from "../../shared/attempt.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { type Environment, isWithin } from "../../shared/paths.ts";

const MAX_DEPTH = 8;
/** A database shows what it has logged only after a sync to disk, which no event follows. So it is read again. */
const COMMIT_MS = 3000;
/** A new folder is announced before it is watched, so a file made in between shows only to a later search. */
const UNWATCHED_MS = 2000;

export interface Root {
  agentSource: AgentSource;
  source: TranscriptSource;
  /** With links resolved, as the system names it in events. */
  path: string;
  /** Absent while the folder is not watched. */
  watcher?: Deno.FsWatcher;
}

/** A transcript as it is on disk. */
export interface Sighting {
  agentSource: AgentSource;
  path: string;
  /** Differs whenever the content may. */
  stamp: string;
  size: number;
  modifiedAt: number;
}

/** Finds the transcripts in the agents' own folders. It follows no link below those, and so never leaves them. */
export class Finder {
  readonly #roots = new Map<string, Root>();
  /** Files that belong to a transcript of another name. */
  readonly #parts = new Map<string, Set<string>>();
  /** When each was announced. */
  readonly #newFolders = new Map<string, number>();

  constructor(
    private readonly onSighting: (sighting: Sighting) => void,
    private readonly env: Environment = Deno.env.toObject(),
  ) {}

  get watchesAll(): boolean {
    return this.#roots.values().every(({ watcher }) => watcher);
  }

  /** Searches the agents' folders that have appeared since the last call. */
  findRoots(options: { watch: boolean }): void {
    for (const { agentSource, transcripts: source } of ADAPTERS) {
      for (const named of source?.roots(this.env) ?? []) {
        const path = attempt(() => Deno.realPathSync(named));
        if (path === undefined || this.#roots.has(path)) continue;
        const root: Root = { agentSource, source: source!, path };
        this.#roots.set(path, root);
        if (options.watch) this.#watch(root);
        this.#search(root, path);
      }
    }
  }

  /** Looks where no watch would tell of a new file. */
  searchUnwatched(): void {
    this.findRoots({ watch: true });
    for (const [folder, announcedAt] of this.#newFolders) {
      if (performance.now() - announcedAt > UNWATCHED_MS) this.#newFolders.delete(folder);
      this.look(folder);
    }
  }

  searchAll(): void {
    for (const root of this.#roots.values()) this.#search(root, root.path);
  }

  /** Looks at one file or folder, if it lies in an agent's folder. */
  look(named: string): void {
    const path = attempt(() => Deno.realPathSync(named));
    const root = path && this.#roots.values().find((root) => isWithin(root.path, path));
    if (root) this.#look(root, path);
  }

  close(): void {
    for (const root of this.#roots.values()) this.#forget(root);
  }

  async #watch(root: Root): Promise<void> {
    try {
      root.watcher = Deno.watchFs(root.path);
      for await (const { kind, paths, flag } of root.watcher) {
        if (flag === "rescan") this.#search(root, root.path);
        if (kind === "access") continue;
        // A watch does not carry over to a folder made again under the same name.
        if (paths.includes(root.path) && (kind === "remove" || kind === "rename")) return this.#forget(root);
        for (const path of paths.filter((path) => isWithin(root.path, path))) {
          if (this.#look(root, path)?.isDirectory) this.#newFolders.set(path, performance.now());
        }
      }
    } catch (error) {
      root.watcher = undefined;
      log("warn", "Cannot watch a folder, so it is polled", { folder: root.path, error: messageOf(error) });
    }
  }

  #forget(root: Root): void {
    this.#roots.delete(root.path);
    root.watcher?.close();
  }

  #look(root: Root, path: string): Deno.FileInfo | undefined {
    const info = attempt(() => Deno.lstatSync(path));
    if (info?.isDirectory) this.#search(root, path);
    else if (info?.isFile) this.#sight(root, [path]);
    return info;
  }

  #search(root: Root, folder: string, depth = 0): void {
    const entries = attempt(() => [...Deno.readDirSync(folder)]) ?? [];
    this.#sight(root, entries.filter(({ isFile }) => isFile).map(({ name }) => join(folder, name)));
    for (const { name, isDirectory } of entries) {
      if (isDirectory && depth < MAX_DEPTH) this.#search(root, join(folder, name), depth + 1);
    }
  }

  #sight({ agentSource, source }: Root, files: string[]): void {
    const paths = new Set<string>();
    for (const file of files) {
      const path = source.transcriptOf(file);
      if (path === undefined) continue;
      if (path !== file) this.#parts.getOrInsert(path, new Set()).add(file);
      paths.add(path);
    }
    for (const path of paths) {
      const whole = attempt(() => Deno.statSync(path));
      if (!whole) continue;
      const parts = [...this.#parts.get(path) ?? []].sort().flatMap((part) => attempt(() => Deno.statSync(part)) ?? []);
      const infos = [whole, ...parts.filter(({ size }) => size > 0)];
      const modifiedAt = Math.max(...infos.map(({ mtime }) => mtime?.getTime() ?? 0));
      const age = Math.abs(Date.now() - modifiedAt);
      const committing = infos.length > 1 && age < COMMIT_MS ? `+${Math.floor(age / 500)}` : "";
      const stamp = infos.map(({ size, mtime }) => `${size}@${mtime?.getTime()}`).join() + committing;
      this.onSighting({ agentSource, path, stamp, size: whole.size, modifiedAt });
    }
  }
}
