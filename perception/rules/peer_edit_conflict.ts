import { showPaths } from "../paths.ts";
import { shortId } from "../session.ts";
import type { FileView, UnreadChange } from "../thread.ts";
import { ago, HOUR, MINUTE, RECENT } from "../time.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

/** An agent that reads a file in order to edit it does so at once. If it comes back later, it is told at the edit. */
const WORKING_AFTER_READ = MINUTE;
/** To read a file that it has edited before is to take that work up again. */
const WORKING_AFTER_REREAD = 15 * MINUTE;
/** An agent that has made more calls than this since it read a file was only passing through. */
const CALLS_AFTER_READ = 10;

type Conflict = UnreadChange & Pick<Detection, "since" | "at">;

/** Another agent changed a file that this one is working on, and this one has not read it since. */
export const peerEditConflict: Rule = {
  kind: "peer_edit_conflict",
  detect({ session, thread, now }: Scene): Detection[] {
    const conflicts = thread.peerChanges.newestFirst()
      .flatMap((change) => conflictOf(change, thread.views.get(change.path)) ?? [])
      .filter(({ at }) => now - at <= RECENT);
    return [...Map.groupBy(conflicts, ({ peer }) => peer?.sessionId ?? "")].map(([sessionId, changes]) => {
      const paths = changes.map((change) => change.path);
      const files = showPaths(paths, session.project?.root);
      const changedAt = Math.max(...changes.map((change) => change.lastAt));
      return {
        subject: sessionId,
        severity: "high",
        evidence: `Another agent (${changes[0]?.peer?.agentSource}, session ${shortId(sessionId)}) changed ${files} ` +
          `${ago(changedAt, now)}, after you last read it`,
        suggestion: changes.some((change) => change.editedOverAt !== undefined)
          ? `Read ${files} again and check that your edit kept that agent's work.`
          : `Read ${files} again before your next edit, and keep that agent's work.`,
        relatedFiles: paths.slice(0, 10),
        since: Math.max(...changes.map((change) => change.since)),
        at: Math.max(...changes.map((change) => change.at)),
      };
    });
  },
};

/** A change to a file that the agent had left behind becomes a conflict only when it edits that file. */
function conflictOf(change: UnreadChange, view = change.viewBefore): Conflict | undefined {
  const { firstAt, lastAt, editedOverAt, viewBefore, firstAtCall } = change;
  const isWorkingOn = ({ readAt, editedAt, readAtCall }: FileView, ts: number): boolean => {
    const afterRead = editedAt > 0 ? WORKING_AFTER_REREAD : WORKING_AFTER_READ;
    return ts - editedAt <= HOUR || (ts - readAt <= afterRead && firstAtCall - readAtCall <= CALLS_AFTER_READ);
  };
  if (!isWorkingOn(view, lastAt)) return undefined;
  const since = isWorkingOn(viewBefore, firstAt) ? firstAt : editedOverAt ?? firstAt;
  return { ...change, since, at: Math.max(lastAt, editedOverAt ?? 0) };
}
