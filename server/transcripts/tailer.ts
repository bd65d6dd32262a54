import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import type { Batch, Store, TranscriptRow } from "../../store/store.ts";
import { OnDemandWorker } from "../workers/on_demand.ts";
import { Backlog } from "./backlog.ts";
import { Finder } from "./finder.ts";
import { ImportLog, isImport, type TranscriptProgress } from "./progress.ts";
import type { TranscriptReader } from "./reader.ts";

const TICK_MS = 1000;
/** A full search only catches what the watches missed, unless there are none. */
const SEARCH_EVERY_TICKS = { watched: 120, unwatched: 3 };
/** Lets the lines of one response share a read. */
const LINGER_MS = 50;
const RETRY_MS = 2000;

/** Reads every agent's transcripts into the store: all that is there, newest first, and then what is appended. */
export class Tailer {
  readonly #backlog = new Backlog();
  readonly #finder = new Finder((sighting) => {
    if (this.#backlog.add(sighting) && this.#state === "following") this.#draining ??= this.#drain();
  });
  readonly #reader = new OnDemandWorker<TranscriptReader>("transcripts");
  #state: "new" | "following" | "stopped" = "new";
  #draining?: Promise<void>;
  #ticker?: ReturnType<typeof setInterval>;

  constructor(
    private readonly store: Store,
    private readonly write: (batch: Batch) => Promise<void>,
    private readonly onCaughtUp: (sessionIds: string[]) => Promise<void>,
  ) {}

  /** Above zero until everything found so far is stored. */
  get pending(): number {
    return Math.max(this.#backlog.size, this.#state === "new" || this.#draining ? 1 : 0);
  }

  /** True while more is being read than sessions that go on would write. */
  get isImporting(): boolean {
    return this.pending > 0 && isImport(this.#backlog.progress());
  }

  progress(): TranscriptProgress {
    // Whoever asks may have just written the first file of a folder.
    if (this.#state === "following") this.#finder.searchUnwatched();
    return this.#backlog.progress();
  }

  /** Reads what is on disk now, once. @throws if it cannot be stored. */
  async catchUp(): Promise<void> {
    this.#backlog.reset(await this.store.readPositions());
    this.#finder.findRoots({ watch: false });
    await this.#readBacklog();
  }

  async follow(): Promise<void> {
    await this.#recallPositions();
    if (this.#state === "stopped") return;
    this.#state = "following";
    this.#finder.findRoots({ watch: true });
    let ticks = 0;
    this.#ticker = setInterval(() => {
      this.#finder.searchUnwatched();
      if (++ticks % SEARCH_EVERY_TICKS[this.#finder.watchesAll ? "watched" : "unwatched"] === 0) {
        this.#finder.searchAll();
      }
      // macOS reports nothing of a file that its writer keeps open.
      for (const path of this.#backlog.lately(Date.now())) this.#finder.look(path);
    }, TICK_MS);
  }

  /** Takes a path that a hook named. It is read only if it lies in an agent's own folder. */
  noticeNamed(path: string): void {
    if (this.#state === "following") this.#finder.look(path);
  }

  async stop(): Promise<void> {
    this.#state = "stopped";
    clearInterval(this.#ticker);
    this.#finder.close();
    await this.#draining;
    this.#reader.stop();
  }

  async #drain(): Promise<void> {
    await sleep(LINGER_MS);
    while (this.#backlog.size > 0 && this.#state === "following") {
      try {
        await this.#readBacklog();
      } catch (error) {
        log("debug", "Transcripts wait to be stored", { error: messageOf(error) });
        await sleep(RETRY_MS);
        // The positions in memory have run ahead of what is stored.
        await this.#recallPositions();
        this.#finder.searchAll();
      }
    }
    this.#draining = undefined;
  }

  /** Waits for as long as the store cannot say. */
  async #recallPositions(): Promise<void> {
    while (this.#state !== "stopped") {
      const positions = await this.store.readPositions().catch(() => undefined);
      if (positions) return this.#backlog.reset(positions);
      await sleep(RETRY_MS);
    }
  }

  #readBacklog(): Promise<void> {
    const importLog = new ImportLog(() => this.#backlog.progress(), this.#backlog.begin());
    const read = (): Promise<void> => this.#readBatches(importLog);
    return (this.isImporting && this.store.engine.whileImporting?.(read)) || read();
  }

  /** The worker parses each batch while the store writes the one before. */
  async #readBatches(importLog: ImportLog): Promise<void> {
    const sessionIds = new Set<string>();
    let writing: Promise<void> = Promise.resolve();
    while (this.#backlog.size > 0 && this.#state !== "stopped") {
      importLog.step();
      const jobs = this.#backlog.next();
      const [{ events, outcomes }] = await Promise.all([this.#reader.use((reader) => reader.read(jobs)), writing]);
      const transcripts = outcomes.map((outcome, index): TranscriptRow => ({
        ...this.#backlog.settle(jobs[index]!, outcome),
        host: this.store.host,
      }));
      for (const event of events) if (event.kind === "message") sessionIds.add(event.sessionId);
      writing = this.write({ events, transcripts });
    }
    await writing;
    await this.onCaughtUp([...sessionIds]);
    if (this.#state !== "stopped") importLog.end();
  }
}
