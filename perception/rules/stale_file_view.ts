import { showPaths } from "../paths.ts";
import { ago, HOUR } from "../time.ts";
import type { Rule } from "./rule.ts";

/** The agent knew a file, the human changed it, and the agent edited it without reading it again. */
export const staleFileView: Rule = {
  kind: "stale_file_view",
  detect: ({ session, thread, now }) =>
    thread.humanChanges.newestFirst().flatMap(({ path, firstAt, knownAt, editedOverAt }) => {
      if (knownAt === 0 || editedOverAt === undefined || now - editedOverAt > HOUR) return [];
      const file = showPaths([path], session.project?.root);
      return {
        subject: path,
        severity: "high",
        evidence: `You edited ${file} without reading the change that the user made to it ${ago(firstAt, now)}`,
        suggestion: `Read ${file} again and check that your edit kept the user's change.`,
        relatedFiles: [path],
        since: editedOverAt,
        at: editedOverAt,
      };
    }),
};
