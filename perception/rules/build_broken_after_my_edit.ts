import { type Failure, recentFailures } from "../failures.ts";
import { inline } from "../inline.ts";
import { showPath } from "../paths.ts";
import type { ErrorSite } from "../shell/read_output.ts";
import type { Thread } from "../thread.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

const FAILURES_TO_BLOCK = 3;
const TEST_FILE = /[._-](test|spec)s?\.\w+$|\/test_[^/]*$|\/(tests?|__tests__|spec)\//;

/** A build or a test fails with an error in a file that the agent has just edited. */
export const buildBrokenAfterMyEdit: Rule = {
  kind: "build_broken_after_my_edit",
  detect({ session, thread, now }: Scene): Detection[] {
    const root = session.project?.root;
    const failures = recentFailures(thread, now);
    const byFile = Map.groupBy(failures, ({ latest }) => latest.culprit?.path);
    return [...byFile.values()].flatMap((blaming) => {
      const [failure] = blaming;
      const culprit = failure?.latest.culprit;
      if (!failure || !culprit) return [];
      const { path, line, message } = culprit;
      const file = showPath(path, root);
      const blocksStop = failure.runs.filter((run) => run.culprit?.path === path).length >= FAILURES_TO_BLOCK;
      if (!blocksStop && !isBreakage(failure, culprit, file, thread)) return [];
      const command = `\`${inline(failure.command, 80)}\``;
      const check = failure.latest.unseen ? "check the build again" : `run ${command} again`;
      return {
        subject: path,
        cause: failure.key,
        severity: blocksStop ? "high" : "medium",
        evidence: `${command} fails after your edit of ${file}: ${message}`,
        suggestion: `Fix ${file}${line ? `:${line}` : ""} before other work, then ${check}.`,
        relatedFiles: [path],
        since: Math.min(...blaming.map(({ since }) => since)),
        at: failure.latest.ts,
        blocksStop,
      };
    });
  },
};

/** A new test that fails and a linter's remark are part of ordinary work, as is an error already being fixed. */
function isBreakage({ latest, steps }: Failure, { path, line }: ErrorSite, file: string, thread: Thread): boolean {
  if (latest.unseen) return true;
  const isBuild = steps.every(({ purpose }) => purpose === "build" || purpose === "test");
  return line !== undefined && isBuild &&
    !TEST_FILE.test(`/${file}`) &&
    (thread.views.get(path)?.editedAt ?? 0) <= latest.ts;
}
