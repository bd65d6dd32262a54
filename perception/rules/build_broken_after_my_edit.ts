import { type Failure, recentFailures, showCommand, showsProgress } from "../failures.ts";
import { isTestFile, showPath } from "../paths.ts";
import type { ErrorSite } from "../shell/read_output.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

const FAILURES_TO_BLOCK = 3;
/** Rust keeps tests in the file that they test, and runs each in a thread of its name. */
const RUST_TEST = /^thread '\S*::/;

/** A build or a test fails with an error in a file that the agent has just edited. */
export const buildBrokenAfterMyEdit: Rule = {
  kind: "build_broken_after_my_edit",
  detect(scene: Scene): Detection[] {
    const failures = recentFailures(scene.thread, scene.now).filter(({ runs }) => runs.some((run) => run.culprit));
    // The errors that come to light as one break is repaired are the same break.
    const since = Math.min(...failures.map((failure) => failure.since));
    const found = failures.flatMap((failure) => blame(failure, since, scene) ?? []);
    return [...found.filter(({ blocksStop }) => blocksStop), ...found].slice(0, 1);
  },
};

function blame(failure: Failure, since: number, scene: Scene): Detection | undefined {
  const { runs, latest, latest: { culprit } } = failure;
  if (!culprit || latest.masked) return undefined;
  const { path, line, message } = culprit;
  const blocksStop = !failure.mayHavePassed &&
    runs.filter((run) => run.culprit?.path === path).length >= FAILURES_TO_BLOCK;
  const broken = isBreakage(failure, culprit, scene);
  if (!blocksStop && !broken) return undefined;
  const file = showPath(path, scene.session.project?.root);
  const command = showCommand(failure);
  const check = latest.unseen ? "check the build again" : `run ${command} again`;
  return {
    subject: "build",
    cause: failure.key,
    severity: blocksStop ? "high" : "medium",
    evidence: `${command} fails after your edit of ${file}: ${message}`,
    suggestion: `Fix ${file}${line ? `:${line}` : ""} before other work, then ${check}.`,
    relatedFiles: [path],
    since,
    at: latest.ts,
    blocksStop,
    onlyAtStop: !broken && showsProgress(runs),
  };
}

/** A new test that fails and a linter's remark are part of ordinary work, as is an error already being fixed. */
function isBreakage(
  { latest, steps }: Failure,
  { path, line, lint, message }: ErrorSite,
  { session, thread }: Scene,
): boolean {
  if (latest.unseen) return true;
  const isBuild = !lint && steps.every(({ purpose }) => purpose === "build" || purpose === "test");
  const editedSince = (thread.views.get(path)?.editedAt ?? 0) > latest.ts;
  const isTest = isTestFile(path, session.project?.root) || RUST_TEST.test(message);
  return isBuild && line !== undefined && !editedSince && !isTest;
}
