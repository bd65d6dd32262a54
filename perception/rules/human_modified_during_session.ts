import { showPaths } from "../paths.ts";
import { RECENT } from "../time.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

/** The human changed files after the session began, and the agent has not read them since. */
export const humanModifiedDuringSession: Rule = {
  kind: "human_modified_during_session",
  detect({ session, thread, now }: Scene): Detection[] {
    const changes = thread.humanChanges.newestFirst().filter(({ lastAt, editedOverAt = 0 }) =>
      now - lastAt <= RECENT && lastAt > editedOverAt
    );
    if (changes.length === 0) return [];
    const known = changes.filter((change) => change.knownAt > 0);
    const files = [...new Set([...known, ...changes].map((change) => change.path))];
    const firstTimes = (known.length > 0 ? known : changes).map((change) => change.firstAt);
    return [{
      subject: "user",
      severity: "medium",
      evidence: `The user changed ${showPaths(files, session.project?.root)} during this session`,
      suggestion: known.length > 0
        ? `What you saw of ${showPaths(files.slice(0, known.length), session.project?.root)} is out of date: ` +
          "read it again before you edit it or rely on it."
        : "Read what bears on your task, and do not revert it.",
      relatedFiles: files.slice(0, 10),
      // Each further file that the agent knew is news. Further files that it never saw can wait.
      since: known.length > 0 ? Math.max(...firstTimes) : Math.min(...firstTimes),
      at: Math.max(...changes.map((change) => change.lastAt)),
    }];
  },
};
