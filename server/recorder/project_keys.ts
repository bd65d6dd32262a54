import type { Event } from "../../perception/events.ts";
import { isFinalKey, isLaterKey } from "../../perception/project_key.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { identifyProject } from "../../shared/project/mod.ts";
import { RecentMap } from "../../shared/recent_map.ts";
import { Serial } from "../../shared/serial.ts";
import { recordedProjects, rekeyProject } from "../../store/data/rekey_project.ts";
import type { Store } from "../../store/store.ts";

const LIVE_MS = 60 * 60_000;

/**
 * Keeps a project's history in one piece when its key changes, at its first commit and when it gains a remote.
 * The sign of that is a key not met before, so the folders are looked at only then.
 */
export class ProjectKeys {
  readonly #met = new RecentMap<string, Promise<void>>(1000);
  readonly #runs = new Serial();
  #waiting?: Promise<void>;

  constructor(private readonly store: Store) {}

  /** Resolves once what was recorded under the project's former keys is found under this one. */
  meet(key = ""): Promise<void> {
    return this.#met.touch(key, () =>
      this.update().catch((error) => {
        this.#met.delete(key);
        log("warn", "Cannot bring the projects' keys up to date", { error: messageOf(error) });
      }));
  }

  /** To be called with what was just stored. */
  observe(events: readonly Event[]): void {
    for (const event of events) {
      if (!("project" in event) || !event.project || Date.now() - event.ts > LIVE_MS) continue;
      this.meet(`${event.project.key} ${event.project.root}`);
    }
  }

  update(): Promise<void> {
    return this.#waiting ??= this.#runs.run(async () => {
      this.#waiting = undefined;
      const { store } = this;
      for (const former of await recordedProjects(store, store.host)) {
        if (isFinalKey(former.key)) continue;
        const { key, root } = await identifyProject(former.root);
        if (root !== former.root || !isLaterKey(key, former.key)) continue;
        await store.change((writer) => rekeyProject(writer, store.host, former, key));
      }
    });
  }

  stop(): Promise<void> {
    return this.#runs.run(async () => {});
  }
}
