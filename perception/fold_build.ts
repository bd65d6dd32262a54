import type { BuildEvent } from "./events.ts";
import { AFTER_EDIT } from "./culprit.ts";
import { wasStopped } from "./exit_codes.ts";
import { failureKey, recordFailure, recordPass } from "./failures.ts";
import type { Session } from "./session.ts";
import { readCommand } from "./shell/read_command.ts";
import { type ErrorSite, readOutput } from "./shell/read_output.ts";
import type { Thread } from "./thread.ts";
import { SECOND } from "./time.ts";

/** Folds a result of `tma1 build` into the threads that it concerns: a failure is theirs only if it follows their edit. */
export function foldBuild(event: BuildEvent, errors: ErrorSite[], sessions: Session[]): void {
  const { ts, command, exitCode = 0 } = event;
  const steps = readCommand(command, event.project.root).steps.map((step) => ({ ...step, masked: false }));
  if (steps.length === 0) return;
  const key = failureKey(steps);
  const { failedTests, signature } = readOutput(errors.map((error) => error.message).join("\n"));
  const run = { ts, line: command, error: errors[0]?.message, sites: errors, failedTests, signature };

  for (const thread of sessions.flatMap((session) => session.threads)) {
    const last = thread.failures.get(key)?.latest;
    if (exitCode === 0) recordPass(thread, steps);
    else if (wasStopped(exitCode)) {
      // A stopped watcher can never report that it has recovered.
      if (last?.unseen) thread.failures.delete(key);
    } else if (thread.lastEditAt > (last?.ts ?? ts - AFTER_EDIT) && !isRunning(thread, ts)) {
      recordFailure(thread, steps, { ...run, showsFailure: true, inferred: false, masked: false, unseen: true });
    }
  }
}

/** A build that the agent runs itself is counted by its tool call. */
function isRunning(thread: Thread, ts: number): boolean {
  return thread.calls.values().some(({ command = "", background, shell, endedAt = ts }) =>
    /\btma1 build\b/.test(command) && !background && !shell?.detaches && ts - endedAt < SECOND
  );
}
