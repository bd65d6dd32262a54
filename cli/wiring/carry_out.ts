import { structuredPatch } from "diff";
import { applyChanges, type FileChange } from "../../adapters/wiring/apply_changes.ts";
import type { WiringPlan } from "../../adapters/wiring/plan_wiring.ts";
import { say } from "../output/say.ts";

const LINE_STYLES = { "+": "green", "-": "red", "@": "cyan" } as const;

/** Makes a plan's changes and lists them or, in a dry run, shows them as a diff. */
export function carryOut({ changes, receipts }: WiringPlan, dryRun = false): void {
  if (!dryRun) applyChanges([receipts, ...changes]);
  for (const change of changes) {
    const verb = change.text === undefined ? "Remove" : change.before.text === undefined ? "Create" : "Update";
    if (!dryRun) say(`${verb}d ${change.before.path}`);
    else {
      say(`Would ${verb.toLowerCase()} ${change.before.path}`, "bold");
      for (const line of diffLines(change)) say(line, LINE_STYLES[line[0] as keyof typeof LINE_STYLES]);
      say("");
    }
  }
}

function diffLines({ before, text }: FileChange): string[] {
  const { hunks } = structuredPatch("", "", before.text ?? "", text ?? "", "", "", { context: 3 });
  return hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}
