import { showPaths } from "../paths.ts";
import { shortId } from "../session.ts";
import type { Thread, UnreadChange } from "../thread.ts";
import { ago, HOUR, MINUTE, RECENT } from "../time.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

const WORKING_AFTER_READ = 15 * MINUTE;

/** Another agent changed a file that this one is working on, and this one has not read it since. */
export const peerEditConflict: Rule = {
  kind: "peer_edit_conflict",
  detect({ session, thread, now }: Scene): Detection[] {
    const conflicts = thread.peerChanges.newestFirst().filter((change) =>
      now - change.lastAt <= RECENT && isWorkingOn(thread, change)
    );
    return [...Map.groupBy(conflicts, ({ peer }) => peer?.sessionId ?? "")].map(([sessionId, changes]) => {
      const paths = changes.map((change) => change.path);
      const files = showPaths(paths, session.project?.root);
      const at = Math.max(...changes.map((change) => change.lastAt));
      return {
        subject: sessionId,
        severity: "high",
        evidence: `Another agent (${changes[0]?.peer?.agentSource}, session ${shortId(sessionId)}) changed ${files} ` +
          `${ago(at, now)}, after you last read it`,
        suggestion: `Read ${files} again before your next edit, and keep that agent's work.`,
        relatedFiles: paths.slice(0, 10),
        since: Math.max(...changes.map((change) => change.firstAt)),
        at,
      };
    });
  },
};

function isWorkingOn(thread: Thread, { path, lastAt }: UnreadChange): boolean {
  const { readAt = 0, editedAt = 0 } = thread.views.get(path) ?? {};
  return lastAt - editedAt <= HOUR || lastAt - readAt <= WORKING_AFTER_READ;
}
