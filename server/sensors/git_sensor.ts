import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ChangeEvent } from "../../perception/events.ts";
import { attempt } from "../../shared/attempt.ts";
import { runGit } from "../../shared/project/git.ts";

export type GitChange = Pick<ChangeEvent, "changeType" | "ts" | "gitSha" | "gitMessage">;

const REFLOG = [
  "log",
  "--walk-reflogs",
  "-50",
  "--no-show-signature",
  "--date=unix",
  "--format=%H%x00%gd%x00%gs%x00%s",
];

/** Reports commits and branch switches from a checkout's reflog. Git runs only when the log's file has changed. */
export class GitSensor {
  #state?: string;
  /** Newest first. */
  #entries?: string[];

  /** @param since what happened before this time is not news. */
  constructor(private readonly gitDir: string, private readonly since: number) {}

  /** @returns what has happened since the last call, oldest first. */
  async poll(): Promise<GitChange[]> {
    const reftable = join(this.gitDir, "reftable", "tables.list");
    const info = attempt(() => Deno.statSync(existsSync(reftable) ? reftable : join(this.gitDir, "logs", "HEAD")));
    const ts = info?.mtime?.getTime() ?? 0;
    const state = `${ts} ${info?.size}`;
    if (state === this.#state) return [];
    this.#state = state;

    const earlier = this.#entries;
    // Git fails here on a branch that has no commit yet.
    const entries = (info && await runGit(this.gitDir, REFLOG))?.split("\n").filter(Boolean) ?? earlier ?? [];
    this.#entries = entries;
    const fresh = earlier ? countNew(entries, earlier) : Number(ts > this.since);
    return entries.slice(0, fresh).flatMap((entry, index) => describe(entry, entries[index + 1], ts) ?? []).reverse();
  }
}

/** How far the earlier entries have been pushed down. Within one second, two entries can be alike. */
function countNew(entries: string[], earlier: string[]): number {
  const start = entries.findIndex((_, at) => entries.slice(at, at + 10).every((entry, i) => entry === earlier[i]));
  if (start >= 0) return start;
  // The log was pruned, or has grown by more than we read.
  const known = entries.findIndex((entry) => earlier.includes(entry));
  return known < 0 ? entries.length : known;
}

function describe(entry: string, previous: string | undefined, ts: number): GitChange | undefined {
  const [gitSha = "", , action = "", subject] = entry.split("\0");
  const [, from, to] = /^checkout: moving from (\S+) to (\S+)/.exec(action) ?? [];
  if (to) return from === to ? undefined : { changeType: "git_branch_switch", ts, gitSha, gitMessage: to };
  // A rebase counts once, at its end, and a stash or a renamed branch not at all.
  const stage = /^(?:rebase|pull)[^:]* \((\w+)\):/.exec(action)?.[1];
  if (stage ? stage !== "finish" : previous?.startsWith(gitSha)) return undefined;
  return { changeType: "git_commit", ts, gitSha, gitMessage: action.startsWith("reset:") ? action : subject };
}
