import { excusedFailures, isOthersLint, recentFailures, showCommand, showsProgress } from "../failures.ts";
import type { Rule } from "./rule.ts";

const FAILURES = 3;

/** One command has failed three times in half an hour, with no pass between. */
export const repeatedFailedBuild: Rule = {
  kind: "repeated_failed_build",
  detect: ({ session, thread, now }) =>
    recentFailures(thread, now).flatMap((failure) => {
      const { runs, latest, steps } = failure;
      const progressing = showsProgress(runs);
      const isBuild = steps.some(({ purpose }) => purpose === "build" || purpose === "test");
      const isOwn = !isOthersLint(latest, session);
      if (latest.masked || runs.length < FAILURES || (progressing && !(isBuild && isOwn))) return [];
      const command = showCommand(failure);
      return {
        subject: failure.key,
        severity: "high",
        evidence: `${command} has failed ${runs.length} times in a row${latest.error ? `: ${latest.error}` : ""}`,
        suggestion: `Find the cause of that error before the next run, and finish only once ${command} passes ` +
          "or you have told the user why it cannot.",
        relatedFiles: [],
        since: failure.since,
        at: latest.ts,
        blocksStop: isOwn && !failure.mayHavePassed,
        onlyAtStop: progressing || runs.length < FAILURES + excusedFailures(latest, session),
      };
    }),
};
