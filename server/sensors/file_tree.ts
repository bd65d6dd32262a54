import { basename, dirname, sep } from "node:path";
import { attempt } from "../../shared/attempt.ts";
import { IgnoreRules } from "./ignore_rules.ts";
import { KnownContents, stateOf } from "./known_contents.ts";

export interface FileChange {
  changeType: "file_added" | "file_modified" | "file_deleted";
  path: string;
  ts: number;
}

export interface Folder {
  readonly path: string;
  /** Tells it from an earlier folder of the same name. */
  identity: string;
  /** When a file in it was last written. */
  writtenAt: number;
  rules: IgnoreRules;
  /** What `rules` were made from. */
  madeFrom?: { inherited: IgnoreRules; text: string };
  /** A file's time and size, or a folder. */
  readonly entries: Map<string, string | Folder>;
}

/** Why a folder is being looked at. */
interface Look {
  /** When a watch reported a change. */
  seenAt?: number;
  /** A new entry that was written before this time is not news: it was only out of our sight. */
  knownUntil?: number;
}

export interface TreeOptions {
  root: string;
  /** A folder to stay out of. */
  excluded: string;
  maxEntries: number;
  onChange(change: FileChange): void;
}

const NO_RULES = new IgnoreRules();
/** From an editor's write to the rename that ends its save. */
const SAVE_MS = 250;

/**
 * What a checkout's files looked like when last seen. Changes come from comparing with that, never from the kind of
 * a watch's event, so a save by rename is one change, and watching and polling agree.
 */
export class FileTree {
  /** Each folder after its parent. */
  readonly folders = new Map<string, Folder>();
  /** Rises when a folder comes, goes or is replaced, or when a change is found that no watch reported. */
  revision = 0;
  #entryCount = 0;
  #outerRules = "";
  readonly #contents = new KnownContents();
  readonly #queue = new Map<Folder, Look>();

  constructor(private readonly options: TreeOptions) {
    this.#addFolder(options.root, "");
  }

  get isFull(): boolean {
    return this.#entryCount >= this.options.maxEntries;
  }

  /** Sets the rules that come from outside the tree, and queues a look at whatever they affect. */
  setOuterRules(text: string, knownUntil: number): void {
    if (text === this.#outerRules) return;
    this.#outerRules = text;
    this.enqueue(this.options.root, { knownUntil });
  }

  enqueue(path: string, look: Look = {}): void {
    const folder = this.folders.get(path);
    if (folder) this.#queue.set(folder, { ...look, ...this.#queue.get(folder) });
  }

  /** Scans one queued folder. @returns false if there was none. */
  advance(): boolean {
    const [folder, look] = this.#queue.entries().next().value ?? [];
    if (!folder || !look) return false;
    this.#queue.delete(folder);
    if (this.folders.get(folder.path) === folder) this.#scan(folder, look);
    return true;
  }

  poll(folder: Folder): void {
    if (!this.#queue.has(folder)) this.#scan(folder, {});
  }

  /** From now on, a write that leaves this file's content as it was is no change. */
  remember(path: string): void {
    const state = this.folders.get(dirname(path))?.entries.get(basename(path));
    if (typeof state !== "object") this.#contents.add(path, state);
  }

  /** Looks at one path that a watch has named. */
  check(path: string, seenAt: number): void {
    const folder = this.folders.get(dirname(path));
    if (!folder) return;
    const name = basename(path);
    if (name === ".gitignore" || this.#queue.has(folder)) this.enqueue(folder.path, { seenAt });
    else this.#compare(folder, name, { seenAt });
  }

  #scan(folder: Folder, look: Look): void {
    const listing = attempt(() => [...Deno.readDirSync(folder.path)]);
    if (!listing) return;
    const names = new Set(listing.map(({ name }) => name));
    // Another checkout, such as a worktree or a submodule, is another project's.
    if (names.has(".git") && folder.path !== this.options.root) return this.#forgetEntries(folder);

    const ownRules = names.has(".gitignore") && attempt(() => Deno.readFileSync(`${folder.path}${sep}.gitignore`));
    if (this.#updateRules(folder, ownRules ? new TextDecoder().decode(ownRules) : "")) {
      look = { knownUntil: (look.seenAt ?? Date.now()) - 1_000, ...look };
      for (const [name, entry] of folder.entries) {
        const path = `${folder.path}${sep}${name}`;
        if (folder.rules.ignores(path, typeof entry !== "string")) this.#remove(folder, name);
        else this.enqueue(path, look);
      }
    }
    for (const name of folder.entries.keys()) names.add(name);
    for (const name of names) this.#compare(folder, name, look);
  }

  /** @returns whether rules that were in force have changed. */
  #updateRules(folder: Folder, ownText: string): boolean {
    const parent = folder.path === this.options.root ? undefined : this.folders.get(dirname(folder.path));
    const inherited = parent?.rules ?? NO_RULES;
    const text = parent ? ownText : `${this.#outerRules}\n${ownText}`;
    const before = folder.madeFrom;
    if (before?.inherited === inherited && before.text === text) return false;
    folder.rules = inherited.within(folder.path, text);
    folder.madeFrom = { inherited, text };
    return before !== undefined;
  }

  #compare(folder: Folder, name: string, look: Look): void {
    const path = `${folder.path}${sep}${name}`;
    const info = attempt(() => Deno.lstatSync(path));
    let known = folder.entries.get(name);
    if (known !== undefined && (!info || info.isDirectory === (typeof known === "string"))) {
      this.#remove(folder, name, Math.min(look.seenAt ?? Infinity, entriesChangedAt(folder)));
      known = undefined;
    }
    if (!info || !(info.isFile || info.isDirectory || info.isSymlink)) return;
    if (known === undefined) {
      if (this.isFull || path === this.options.excluded || folder.rules.ignores(path, info.isDirectory)) return;
      this.#entryCount++;
    }
    if (!info.isDirectory) return this.#compareFile(folder, name, info, look);

    const identity = `${info.ino} ${info.birthtime?.getTime()}`;
    if (typeof known === "object" && known.identity === identity) return;
    if (typeof known === "object") known.identity = identity;
    else folder.entries.set(name, this.#addFolder(path, identity));
    this.revision++;
    this.enqueue(path, look);
  }

  #compareFile(folder: Folder, name: string, info: Deno.FileInfo, { seenAt, knownUntil }: Look): void {
    const modified = info.mtime?.getTime() ?? 0;
    const state = stateOf(info);
    const known = folder.entries.get(name);
    if (state === known) return;
    folder.entries.set(name, state);
    folder.writtenAt = Math.max(folder.writtenAt, modified);
    const path = `${folder.path}${sep}${name}`;
    if (this.#contents.update(path, state) && known !== undefined) return;

    // A file that was moved or unpacked keeps an older time. Its inode's time gives that away, to the second.
    const touched = info.ctime?.getTime() ?? modified;
    const isWriteTime = modified >= touched - SAVE_MS && modified <= Date.now();
    const unseen = known === undefined && knownUntil !== undefined;
    if (unseen && (!isWriteTime || modified <= knownUntil)) return;
    const isNew = known === undefined && (!unseen || (info.birthtime?.getTime() ?? 0) > knownUntil);
    if (seenAt === undefined) this.revision++;
    this.options.onChange({
      changeType: isNew ? "file_added" : "file_modified",
      path,
      ts: isWriteTime ? modified : seenAt ?? Math.max(touched, entriesChangedAt(folder)),
    });
  }

  #addFolder(path: string, identity: string): Folder {
    const folder = { path, identity, writtenAt: 0, rules: NO_RULES, entries: new Map() };
    this.folders.set(path, folder);
    return folder;
  }

  /** Without `deletedAt`, the entry is only out of our sight, and nothing is reported. */
  #remove(folder: Folder, name: string, deletedAt?: number): void {
    const entry = folder.entries.get(name);
    folder.entries.delete(name);
    this.#entryCount--;
    if (typeof entry === "object") {
      this.#forgetEntries(entry, deletedAt);
      this.folders.delete(entry.path);
      this.revision++;
    } else if (deletedAt !== undefined) {
      this.options.onChange({ changeType: "file_deleted", path: `${folder.path}${sep}${name}`, ts: deletedAt });
    }
  }

  #forgetEntries(folder: Folder, deletedAt?: number): void {
    for (const name of folder.entries.keys()) this.#remove(folder, name, deletedAt);
  }
}

/** When a name last came to the folder or left it. */
function entriesChangedAt({ path }: Folder): number {
  return Math.min(Date.now(), attempt(() => Deno.statSync(path).mtime?.getTime()) ?? Infinity);
}
