import { mkdirSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChangeEvent } from "../../perception/events.ts";
import { SensorLoop } from "../../server/sensors/sensor_loop.ts";
import type { WatchOptions } from "../../server/sensors/tree_watcher.ts";
import { ScratchFolder } from "./scratch_folder.ts";
import { eventually } from "./server.ts";

const DEEPEST = "marks/2/3/4/5";

/** The real sensors, in this thread, on a repository called `shop`. */
export class SensedFolder {
  readonly scratch = new ScratchFolder();
  readonly loop: SensorLoop;
  root = this.scratch.path("shop");
  events: ChangeEvent[] = [];
  #marks = 0;

  constructor(files: Record<string, string>, options: WatchOptions = {}) {
    Deno.mkdirSync(this.root);
    this.scratch.git("shop", "init", "-b", "main");
    for (const [name, text] of Object.entries(files)) this.scratch.write({ [`shop/${name}`]: text });
    this.sh("git config core.excludesFile $HOME/ignore; git add -A; git commit --allow-empty -m Start");
    this.loop = new SensorLoop({ dataDir: `${this.root}/data`, ...options }, (changes) => this.events.push(...changes));
  }

  /** Waits for the first scan, which goes level by level and so ends with the deepest folder. */
  async start() {
    mkdirSync(`${this.root}/${DEEPEST}`, { recursive: true });
    await sleep(20);
    const project = { key: "shop", name: "shop", root: this.root };
    this.loop.follow([{ project, since: Date.now() }]);
    await sleep(20);
    return await this.changes("true", 0, `${this.root}/${DEEPEST}`);
  }

  sh(script: string) {
    this.scratch.git(".", "-c", `alias.script=!cd '${this.root}' && set -e && ${script}`, "script");
  }

  /** What `script` is seen to change, once at least `count` changes have come, and then one of our own. */
  async changes(script = "true", count = 0, markIn = this.root) {
    this.events = [];
    this.sh(script);
    await eventually(() => this.events.length >= count, `${count} changes from ${script}`, 30_000);
    const mark = `${markIn}/mark-${this.#marks++}`;
    Deno.writeTextFileSync(mark, "");
    await eventually(() => this.events.some(({ filePath }) => filePath === mark), "the mark", 30_000);
    this.events = this.events.filter(({ filePath }) => filePath !== mark);
    return this.events.map(({ changeType, filePath, gitMessage }) =>
      `${changeType.replace(/^\w+?_/, "")} ${filePath ? relative(this.root, filePath) : gitMessage}`
    ).sort();
  }

  async [Symbol.asyncDispose]() {
    await this.loop[Symbol.asyncDispose]();
    this.scratch[Symbol.dispose]();
  }
}
