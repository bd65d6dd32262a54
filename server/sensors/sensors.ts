import { dirname } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { ChangeEvent, Event, ProfileEvent, Project } from "../../perception/events.ts";
import { redactValue } from "../../shared/redact.ts";
import type { Settings } from "../../shared/settings.ts";
import type { Live } from "../live.ts";
import type { LiveCheckout } from "./checkout_sensor.ts";
import { readProfile } from "./profile/read_profile.ts";
import { SensorThread } from "./sensor_thread.ts";

const RELEASE_EVERY_MS = 10_000;
const PROFILE_WAIT_MS = 100;
/** Hooks get a turn between these, so a flood of changes delays none. */
const ATTRIBUTED_AT_ONCE = 20;

/** Keeps the sensors on the projects that have a live session. */
export class Sensors {
  #checkouts = new Map<string, LiveCheckout>();
  readonly #thread: SensorThread;
  readonly #profiling = new Map<string, Promise<void>>();
  #stopped = false;

  constructor(settings: Settings, private readonly live: Live, stopping: AbortSignal) {
    this.#thread = new SensorThread(settings, (changes) => this.#accept(changes));
    const timer = setInterval(() => this.#follow(), RELEASE_EVERY_MS);
    live.restored.then(() => this.#follow(performance.timeOrigin));
    live.listen((events) => {
      const news = events.find((event) => this.#isNews(event));
      if (news) this.#follow(news.ts);
      for (const event of events) if (event.kind === "tool" && event.outcome === "ok") this.#remember(event.sessionId);
    });
    stopping.addEventListener("abort", () => {
      clearInterval(timer);
      this.#stopped = true;
      this.#follow();
    });
  }

  /** Resolves once the profiles that are being read have been recorded, or soon if a disk is slow. */
  async profiled(): Promise<void> {
    if (this.#profiling.size > 0) await Promise.race([Promise.all(this.#profiling.values()), sleep(PROFILE_WAIT_MS)]);
  }

  #isNews(event: Event): boolean {
    const project = event.kind === "session" && event.project;
    return project ? this.#checkouts.get(project.root)?.project.key !== project.key : false;
  }

  #remember(sessionId: string): void {
    const { project, recentFiles = [] } = this.live.perception.session(sessionId) ?? {};
    if (project && recentFiles.length > 0) this.#thread.remember(project.root, recentFiles);
  }

  /** @param since is when the news came. Finding a project can take git seconds, and the agent does not wait. */
  #follow(since = Date.now()): void {
    const before = this.#checkouts;
    const projects = this.#stopped ? [] : this.live.perception.liveProjects(Date.now());
    const arrived = projects.filter(({ root, key }) => before.get(root)?.project.key !== key);
    if (arrived.length === 0 && projects.length === before.size) return;

    const checkouts = projects.map((project) => ({ project, since: before.get(project.root)?.since ?? since }));
    this.#checkouts = new Map(checkouts.map((checkout) => [checkout.project.root, checkout]));
    for (const project of arrived) this.#profile(project);
    this.#thread.follow(checkouts);
  }

  async #accept(changes: ChangeEvent[]): Promise<void> {
    const reshaped = changes.filter(({ changeType, filePath, project }) =>
      filePath && (changeType !== "file_modified" || dirname(filePath) === project.root)
    );
    for (const project of new Map(reshaped.map(({ project }) => [project.root, project])).values()) {
      this.#profile(project);
    }
    for (let start = 0; start < changes.length; start += ATTRIBUTED_AT_ONCE) {
      const some = changes.slice(start, start + ATTRIBUTED_AT_ONCE);
      await this.live.accept(some.map((change) => this.live.perception.attribute(change)));
      await nextTurn();
    }
  }

  /** It is read on this thread, in a few asynchronous steps, to be in time for a session's first block. */
  #profile(project: Project): void {
    const { root } = project;
    const reading = (this.#profiling.get(root) ?? Promise.resolve()).then(async () => {
      const profile = redactValue(await readProfile(project));
      if (profile && factsOf(profile) !== factsOf(this.live.perception.profile(root))) {
        await this.live.accept([profile]);
      }
      if (this.#profiling.get(root) === reading) this.#profiling.delete(root);
    });
    this.#profiling.set(root, reading);
  }
}

function factsOf(profile: ProfileEvent | undefined): string {
  return JSON.stringify({ ...profile, ts: undefined });
}
