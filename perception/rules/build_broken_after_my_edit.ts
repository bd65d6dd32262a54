import { recentFailures } from "../failures.ts";
import { inline } from "../inline.ts";
import { showPath } from "../paths.ts";
import type { Rule } from "./rule.ts";

const FAILURES_TO_BLOCK = 3;

/** A build or a test fails with an error in a file that the agent has just edited. */
export const buildBrokenAfterMyEdit: Rule = {
  kind: "build_broken_after_my_edit",
  detect: ({ session, thread, now }) =>
    recentFailures(thread, now).flatMap(({ key, command, runs, latest }) => {
      if (!latest.culprit) return [];
      const { path, line, message } = latest.culprit;
      const blamed = runs.filter((run) => run.culprit?.path === path);
      const blocksStop = blamed.length >= FAILURES_TO_BLOCK;
      const file = showPath(path, session.project?.root);
      const shown = `\`${inline(command, 80)}\``;
      return {
        subject: key,
        severity: blocksStop ? "high" : "medium",
        evidence: `${shown} fails after your edit of ${file}: ${message}`,
        suggestion: `Fix ${file}${line ? `:${line}` : ""} before other work, then ${
          latest.unseen ? "check the build again" : `run ${shown} again`
        }.`,
        relatedFiles: [path],
        since: runs[0]?.ts ?? latest.ts,
        at: latest.ts,
        blocksStop,
      };
    }),
};
