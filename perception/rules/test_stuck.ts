import { excusedFailures, type FailedRun, recentFailures, showCommand, showsProgress } from "../failures.ts";
import { inline } from "../inline.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

const ATTEMPTS = 3;
/** Where a pipe has left only the count, nothing shows that the same test failed. */
const TALLY = /\b\d+ fail/;

/** The same test keeps failing, under one command or under several. */
export const testStuck: Rule = {
  kind: "test_stuck",
  detect({ session, thread, now }: Scene): Detection[] {
    const failures = recentFailures(thread, now).filter(({ steps }) => steps.some((step) => step.purpose === "test"));
    const [failure] = failures;
    if (!failure) return [];
    const { latest } = failure;
    const needed = ATTEMPTS + excusedFailures(latest, session);
    // Runs up to a check without the agent's edits were spent on learning that the failure is older than they are.
    const counts = (run: FailedRun): boolean => run.ts > thread.failedWithoutEditsAt;
    const runs = failures.flatMap((other) => other.runs).filter(counts).sort((a, b) => a.ts - b.ts);
    const attemptsAt = (test?: string): FailedRun[] =>
      test === undefined
        ? failure.runs.filter((run) => counts(run) && run.signature === latest.signature)
        : runs.filter((run) => run.failedTests.includes(test)).filter(isAttempt);
    const test = latest.failedTests.find((test) => attemptsAt(test).length >= needed);
    if (test === undefined && latest.masked && TALLY.test(latest.error ?? "")) return [];
    const attempts = attemptsAt(test);
    if (attempts.length < needed || showsProgress(attempts, (run) => run.error?.replace(/\d+/g, ""))) return [];
    return [{
      subject: "tests",
      cause: failure.key,
      severity: "medium",
      evidence: test === undefined
        ? `${showCommand(failure)} has failed ${attempts.length} times in the same way: ${latest.error ?? "no output"}`
        : `The test "${inline(test, 120)}" has failed in ${attempts.length} attempts`,
      suggestion:
        "Stop trying fixes: run the failing test alone, print the actual and expected values, and trace where they part.",
      relatedFiles: [],
      since: Math.min(...failures.map(({ since }) => since)),
      at: latest.ts,
    }];
  },
};

/** Another command with no edit before it is only a closer look at the same failure. */
function isAttempt(run: FailedRun, index: number, runs: FailedRun[]): boolean {
  const before = runs[index - 1];
  return !before || run.editedAt > before.ts || run.line === before.line;
}
