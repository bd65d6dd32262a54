import { type FailedRun, type Failure, recentFailures } from "../failures.ts";
import { inline } from "../inline.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

const FAILURES = 3;

/** The same test keeps failing, under one command or under several. */
export const testStuck: Rule = {
  kind: "test_stuck",
  detect({ thread, now }: Scene): Detection[] {
    const failures = recentFailures(thread, now).filter(({ steps }) => steps.some((step) => step.purpose === "test"));
    const reported = new Set<FailedRun>();
    return failures.flatMap((failure) => {
      if (reported.has(failure.latest)) return [];
      const test = failure.latest.failedTests.find((test) => runsFailing(test, failures).length >= FAILURES);
      const runs = test === undefined ? runsEndingAlike(failure) : runsFailing(test, failures);
      if (runs.length < FAILURES) return [];
      for (const run of runs) reported.add(run);
      return detection(failure, runs, test);
    });
  },
};

function runsFailing(test: string, failures: Failure[]): FailedRun[] {
  return failures.flatMap(({ runs }) => runs.filter((run) => run.failedTests.includes(test)));
}

/** For a runner whose output names no test. */
function runsEndingAlike({ runs, latest }: Failure): FailedRun[] {
  return runs.filter((run) => run.failedTests.length === 0 && run.signature === latest.signature);
}

function detection({ key, command, latest }: Failure, runs: FailedRun[], test?: string): Detection {
  return {
    subject: test ?? key,
    cause: key,
    severity: "medium",
    evidence: test === undefined
      ? `\`${inline(command, 80)}\` has failed ${runs.length} times in the same way${
        latest.error ? `: ${latest.error}` : ""
      }`
      : `The test "${inline(test, 120)}" has failed in ${runs.length} runs`,
    suggestion:
      "Stop trying fixes: run the failing test alone, print the actual and expected values, and trace where they part.",
    relatedFiles: [],
    since: Math.min(...runs.map((run) => run.ts)),
    at: latest.ts,
  };
}
