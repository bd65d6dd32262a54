import { type Blame, blameOf, mayHaveEdited } from "./culprit.ts";
import { inline } from "./inline.ts";
import { isCode, isTestFile } from "./paths.ts";
import type { Session } from "./session.ts";
import { pushRecent } from "../shared/recent_map.ts";
import type { Step } from "./shell/read_command.ts";
import { type Diagnosis, showsPassed } from "./shell/read_output.ts";
import type { Thread } from "./thread.ts";
import { RECENT } from "./time.ts";

/** More failures in a row than this are worth a word, even if each is new. */
const MAX_PROGRESS = 5;

export interface FailedRun extends Omit<Diagnosis, "sites" | "showsFailure">, Blame {
  ts: number;
  /** The command line as it was run. */
  line: string;
  /** True if only the output showed the failure, because the line hid the exit code. */
  inferred: boolean;
  /** True if the line even exited 0, as `npm test | tail` does. Neither build rule counts such a run. */
  masked: boolean;
  /** True if it ran under `tma1 build`, out of the agent's sight. */
  unseen: boolean;
  /** When the thread had last edited a file, and last done anything that can change one. */
  editedAt: number;
  actedAt: number;
  /** The files that it names, as printed, if it shows nothing but a linter's remarks. */
  lintedFiles: string[];
}

/** A command that has failed and not passed since. */
export interface Failure {
  key: string;
  command: string;
  steps: Step[];
  /** The keys of the steps that have yet to pass. */
  pending: Set<string>;
  since: number;
  /** Oldest first. */
  runs: FailedRun[];
  latest: FailedRun;
  /** True if it has since run clean behind a pipe or with other options. That proves no pass, but Stop is not blocked. */
  mayHavePassed?: boolean;
}

export function failureKey(steps: Step[]): string {
  return steps.map((step) => step.key).join(" && ");
}

/** The command as a finding names it. */
export function showCommand({ command }: Failure): string {
  return `\`${inline(command, 80)}\``;
}

export function recordFailure(
  thread: Thread,
  steps: Step[],
  { sites, ...facts }: Omit<FailedRun, "editedAt" | "actedAt" | "lintedFiles" | keyof Blame> & Diagnosis,
): void {
  const isLint = facts.failedTests.length === 0 && sites.every(({ lint }) => lint);
  const run = {
    ...facts,
    editedAt: thread.lastEditAt,
    actedAt: thread.lastActAt,
    lintedFiles: isLint ? sites.map(({ path }) => path) : [],
    ...blameOf(thread, sites, steps, facts.ts),
  };
  const key = failureKey(steps);
  const earlier = thread.failures.get(key);
  const standing = earlier && run.ts - earlier.latest.ts <= RECENT ? earlier : undefined;
  if (run.masked && standing?.latest.masked === false) {
    standing.mayHavePassed = false;
    return;
  }
  const since = standing?.since ?? run.ts;
  const runs = standing?.runs.filter(({ masked }) => masked === run.masked) ?? [];
  // Piping the same run through another filter is a closer look, not another failure.
  if (run.inferred && standing && run.editedAt < standing.latest.ts && run.line !== standing.latest.line) runs.pop();
  pushRecent(runs, run, 20);
  const command = steps.map((step) => step.text).join(" && ");
  const pending = new Set(steps.map((step) => step.key));
  thread.failures.set(key, { key, command, steps, pending, since, runs, latest: run });
}

/** Notes a run that showed no failure. A step whose exit code was hidden proves nothing against one that was not. */
export function recordPass(thread: Thread, steps: Step[], output = ""): void {
  for (const failure of thread.failures.values()) {
    const { masked: wasMasked, ts, failedTests } = failure.latest;
    for (const step of steps) if (!step.masked || wasMasked) failure.pending.delete(step.key);
    failure.mayHavePassed ||= [...failure.pending].every((key) => steps.some((step) => isRerun(step, key)));
    // What was only read from some output gives way to any clean run of its kind after a fix.
    const outdated = wasMasked && thread.lastEditAt > ts &&
      failure.steps.every(({ purpose }) => steps.some((step) => step.purpose === purpose));
    const covered = failure.steps.every((part) => steps.some((step) => covers(step, part)));
    const retested = steps.some(({ purpose, masked }) => purpose === "test" && !masked) &&
      showsPassed(output, failedTests);
    if (failure.pending.size === 0 || outdated || covered || retested) thread.failures.delete(failure.key);
  }
}

/** The same program and operands, whatever long options were added or dropped. */
function isRerun(step: Step, key: string): boolean {
  const options = / --\w\S*/g;
  return step.key.replace(options, "") === key.replace(options, "");
}

/** As `pytest` covers `pytest tests/cart.py`. Build tags and features add tests that the plain suite leaves out. */
function covers(suite: Step, part: Step): boolean {
  return suite.purpose === "test" && !suite.masked &&
    part.key.startsWith(`${suite.key.replace(/ \.\/\.\.\.$/, "")} `) &&
    !/-(tags|features|ignored)\b/.test(part.text);
}

/** Whether the agent is working through one error after another: it has been trying things, and no two runs failed alike. */
export function showsProgress(runs: FailedRun[], errorOf = (run: FailedRun): unknown => run.signature): boolean {
  const [first] = runs;
  const tried = runs.some((run) => first && (run.actedAt > first.ts || run.line !== first.line));
  return tried && runs.length <= MAX_PROGRESS && new Set(runs.map(errorOf)).size === runs.length;
}

/** A test that is written before its code is meant to fail, so one failure is excused while only tests have been edited. */
export function excusedFailures({ ts, failedTests }: FailedRun, { edits, project }: Session): number {
  if (failedTests.length === 0) return 0;
  const recent = edits.filter((edit) => edit.ts <= ts && ts - edit.ts <= RECENT && isCode(edit.path));
  return recent.length > 0 && recent.every(({ path }) => isTestFile(path, project?.root)) ? 1 : 0;
}

/** A remark concerns only its own file, so one in a file that the session never edited is older than its work. */
export function isOthersLint({ lintedFiles }: FailedRun, { threads }: Session): boolean {
  return lintedFiles.length > 0 && !lintedFiles.some((file) => threads.some((thread) => mayHaveEdited(thread, file)));
}

/** The thread's failures, newest first, each with only its runs of the last half hour. */
export function recentFailures(thread: Thread, now: number): Failure[] {
  return thread.failures.newestFirst()
    .map((failure) => ({ ...failure, runs: failure.runs.filter((run) => now - run.ts <= RECENT) }))
    .filter((failure) => failure.runs.length > 0);
}
