import type { BuildEvent, ChangeEvent, ProfileEvent } from "./events.ts";
import { wasStopped } from "./exit_codes.ts";
import { inline } from "./inline.ts";
import { normalPath } from "./paths.ts";
import { pushRecent, RecentMap } from "../shared/recent_map.ts";
import type { ErrorSite } from "./shell/read_output.ts";
import { HOUR, RECENT } from "./time.ts";

/** The state of what runs under one tag of `tma1 build`. */
export interface BuildStatus {
  tag: string;
  command: string;
  /** True from a start until the next result. */
  running: boolean;
  watching: boolean;
  lastEventAt: number;
  lastExitCode?: number;
  lastDurationMs?: number;
  errorsInLast30Min: number;
  /** The first error of the latest run that had any, until a run passes or is stopped. */
  lastError?: { ts: number; message: string };
}

export interface Build extends Omit<BuildStatus, "errorsInLast30Min"> {
  errorTimes: number[];
  /** The errors since the last result. */
  errors: ErrorSite[];
}

/** What the sensors have reported of one checkout. */
export class Checkout {
  profile?: ProfileEvent;
  readonly #changes = new RecentMap<string, ChangeEvent>(2000);
  readonly #builds = new RecentMap<string, Build>(16);

  observeChange(event: ChangeEvent): void {
    const what = event.filePath ?? `${event.changeType} ${event.gitSha} ${event.gitMessage}`;
    this.#changes.set(`${event.attribution} ${event.sessionId} ${what}`, event);
  }

  /** The latest change of each file by each author, newest first. */
  changesSince(since: number): ChangeEvent[] {
    return this.#changes.newestFirst().filter((change) => change.ts >= since);
  }

  /** @returns the errors of the run, if this event is its result. */
  observeBuild(event: BuildEvent): ErrorSite[] | undefined {
    const { tag, command, ts, eventType } = event;
    const build = this.#builds.touch(
      tag,
      () => ({ tag, command, running: true, watching: false, lastEventAt: ts, errorTimes: [], errors: [] }),
    );
    Object.assign(build, { command, lastEventAt: ts });
    if (eventType === "started") Object.assign(build, { running: true, errors: [] });
    if (eventType === "output" && event.severity === "error") noteError(build, event);
    if (eventType !== "completed") return undefined;

    if (event.exitCode === 0 || wasStopped(event.exitCode)) build.lastError = undefined;
    else if (build.errors.length === 0) noteError(build, event);
    const { errors } = build;
    Object.assign(build, { running: false, watching: event.watching ?? false, errors: [] });
    Object.assign(build, { lastExitCode: event.exitCode, lastDurationMs: event.durationMs });
    return errors;
  }

  /** The builds of the last day, newest first. */
  builds(now: number): BuildStatus[] {
    return this.#builds.newestFirst()
      .filter((build) => now - build.lastEventAt < 24 * HOUR)
      .map(({ errorTimes, errors: _, ...status }) => ({
        ...status,
        errorsInLast30Min: errorTimes.filter((ts) => now - ts <= RECENT).length,
      }));
  }
}

function noteError(build: Build, { ts, message, filePath, lineNo, exitCode }: BuildEvent): void {
  const text = inline(message ?? `exit code ${exitCode}`, 200);
  if (build.errors.length === 0) build.lastError = { ts, message: text };
  if (build.errors.length < 50) build.errors.push({ path: normalPath(filePath ?? ""), line: lineNo, message: text });
  pushRecent(build.errorTimes, ts, 1000);
}
