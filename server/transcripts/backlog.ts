import { redact, redactName } from "../../shared/redact.ts";
import type { TranscriptRow } from "../../store/store.ts";
import type { Sighting } from "./finder.ts";
import type { TranscriptProgress } from "./progress.ts";
import type { ReadJob, ReadOutcome } from "./reader.ts";
import { UnreadableFiles } from "./unreadable_files.ts";

const JOBS_PER_BATCH = 500;
const LATELY = { ms: 60 * 60_000, files: 64 };

type Position = Omit<TranscriptRow, "host">;
type Job = ReadJob & Sighting;

/** Which transcripts have something unread, and how far each has been read. */
export class Backlog {
  #positions = new Map<string, Position>();
  #waiting = new Map<string, Sighting & { unread: number; isNew: boolean }>();
  #inOrder = true;
  readonly #unreadable = new UnreadableFiles();
  /** When each of the most recently changed files was. */
  readonly #changedAt = new Map<string, number>();
  #bytesRead = 0;

  get size(): number {
    return this.#waiting.size;
  }

  reset(positions: Position[]): void {
    this.#positions = new Map(positions.map((position) => [position.path, position]));
  }

  /** Starts a run of reading. @returns whether it is the first ever. */
  begin(): boolean {
    this.#bytesRead = 0;
    return this.#positions.size === 0;
  }

  /** @returns whether the file has anything to read. */
  add(sighting: Sighting): boolean {
    const { path, stamp, size, modifiedAt } = sighting;
    if (Date.now() - modifiedAt < LATELY.ms) this.#rememberChange(path, modifiedAt);
    if (this.#unreadable.isResting(path, stamp)) return false;
    const position = this.#positionOf(path);
    const read = position?.stamp;
    if (read === stamp) return false;
    const unread = this.#waiting.get(path)?.unread ?? Math.max(0, size - parseInt(read ?? "0"));
    this.#waiting.set(path, { ...sighting, unread, isNew: !position });
    this.#inOrder = false;
    return true;
  }

  /** The most recently changed first. */
  next(): Job[] {
    if (!this.#inOrder) this.#waiting = new Map([...this.#waiting].sort(([, a], [, b]) => b.modifiedAt - a.modifiedAt));
    this.#inOrder = true;
    return this.#waiting.values().take(JOBS_PER_BATCH)
      .map((sighting) => ({ ...sighting, cursor: this.#positionOf(sighting.path)?.cursor })).toArray();
  }

  /** @returns the file's new position, to be stored with what was read. */
  settle({ agentSource, path, stamp }: Job, outcome: ReadOutcome): Position {
    const { cursor, first, bytes, broken, unknown, finished, error } = outcome;
    const waiting = this.#waiting.get(path)!;
    waiting.unread = Math.max(0, waiting.unread - bytes);
    waiting.isNew = false;
    this.#bytesRead += bytes;
    // If the file changed while it was read, it stays.
    if (finished && waiting.stamp === stamp) this.#waiting.delete(path);

    this.#unreadable.note(path, stamp, error);

    const earlier = first ? undefined : this.#positionOf(path);
    const position = {
      ts: Date.now(),
      agentSource,
      path: redactName(path),
      stamp: finished && error === undefined ? stamp : undefined,
      cursor,
      brokenLines: (earlier?.brokenLines ?? 0) + broken,
      unknownLines: (earlier?.unknownLines ?? 0) + unknown,
    };
    this.#positions.set(position.path, position);
    // What a parser remembers is a part of the transcript.
    return { ...position, cursor: cursor && redact(cursor) };
  }

  /** The files that a session may still be writing, and those that may have become readable. */
  lately(now: number): string[] {
    for (const [path, at] of this.#changedAt) if (now - at > LATELY.ms) this.#changedAt.delete(path);
    return [...this.#changedAt.keys(), ...this.#unreadable.due()];
  }

  progress(): TranscriptProgress {
    const sum = <Item>(items: Map<string, Item>, count: (item: Item) => number): number =>
      items.values().reduce((total, item) => total + count(item), 0);
    return {
      files: this.#positions.size + sum(this.#waiting, ({ isNew }) => Number(isNew)),
      filesPending: this.size,
      bytesRead: this.#bytesRead,
      bytesPending: sum(this.#waiting, ({ unread }) => unread),
      brokenLines: sum(this.#positions, ({ brokenLines }) => brokenLines),
      unknownLines: sum(this.#positions, ({ unknownLines }) => unknownLines),
      unreadable: this.#unreadable.list(),
    };
  }

  #positionOf(path: string): Position | undefined {
    return this.#positions.get(path) ?? this.#positions.get(redactName(path));
  }

  #rememberChange(path: string, at: number): void {
    if (this.#changedAt.set(path, at).size <= LATELY.files) return;
    const [oldest] = this.#changedAt.entries().reduce((a, b) => a[1] <= b[1] ? a : b);
    this.#changedAt.delete(oldest);
  }
}
