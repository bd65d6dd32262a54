import { normalize } from "node:path";
import type { ChangeEvent } from "../../perception/events.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { CheckoutSensor, type LiveCheckout } from "./checkout_sensor.ts";
import type { FileTree } from "./file_tree.ts";
import { TreeWatcher, type WatchOptions } from "./tree_watcher.ts";

const POLL_MS = 500;

/** Senses the changes in a set of checkouts. It reads the disk synchronously, so it belongs in a worker. */
export class SensorLoop {
  #sensors = new Map<string, CheckoutSensor>();
  readonly #changes: ChangeEvent[] = [];
  readonly #watcher: TreeWatcher;
  readonly #poller = setInterval(() => this.#poll(), POLL_MS);
  #polling = Promise.resolve();
  #pollsDue = 0;
  #waker?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly options: WatchOptions & { dataDir: string },
    private readonly emit: (changes: ChangeEvent[]) => void,
  ) {
    this.#watcher = new TreeWatcher(options, (afterMs) => {
      this.#waker ??= setTimeout(() => {
        this.#waker = undefined;
        this.#work();
      }, afterMs);
    });
  }

  /** Senses exactly these from now on. */
  follow(checkouts: LiveCheckout[]): void {
    this.#sensors = new Map(checkouts.map((checkout) => {
      const { root } = checkout.project;
      const sensor = this.#sensors.get(root) ??
        new CheckoutSensor(checkout, this.options.dataDir, (change) => this.#changes.push(change));
      sensor.checkout = checkout;
      return [root, sensor];
    }));
    this.#poll();
  }

  /** Names files of a checkout that an agent knows. */
  remember(root: string, paths: string[]): void {
    // A new checkout has no tree until its first poll is done.
    this.#polling = this.#polling.then(() => {
      for (const path of paths) this.#sensors.get(root)?.tree?.remember(normalize(path));
    }).catch(complain);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#poller);
    this.#sensors.clear();
    await this.#polling;
    this.#watcher.close();
    clearTimeout(this.#waker);
  }

  #poll(): void {
    if (this.#pollsDue > 1) return;
    this.#pollsDue++;
    this.#polling = this.#polling.then(async () => {
      await Promise.all(this.#sensors.values().map((sensor) => sensor.poll()));
      this.#watcher.poll(this.#trees());
      this.#work();
    }).catch(complain).finally(() => this.#pollsDue--);
  }

  #work(): void {
    try {
      this.#watcher.work(this.#trees());
    } catch (error) {
      complain(error);
    }
    if (this.#changes.length > 0) this.emit(this.#changes.splice(0));
  }

  #trees(): FileTree[] {
    return [...this.#sensors.values()].flatMap(({ tree }) => tree ?? []);
  }
}

/** An error that left the worker would stop the server, and no file in a project is worth that. */
function complain(error: unknown): void {
  log("warn", "A sensor failed", { error: messageOf(error) });
}
