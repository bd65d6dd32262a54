import { styleText } from "node:util";
import { structuredPatch } from "diff";
import { applyChanges, type FileChange } from "../../adapters/wiring/apply_changes.ts";
import type { WiringPlan } from "../../adapters/wiring/plan_wiring.ts";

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

/** Prints one line. It may quote a project's file, so control characters are shown and not obeyed. */
export function say(line: string, style?: Parameters<typeof styleText>[0]): void {
  const shown = line.replace(/\r$/, "").replace(/[^\P{Cc}\t]/gu, "\uFFFD");
  console.log("%s", style && Deno.stdout.isTerminal() && !Deno.noColor ? styleText(style, shown) : shown);
}

function diffLines({ before, text }: FileChange): string[] {
  const { hunks } = structuredPatch("", "", before.text ?? "", text ?? "", "", "", { context: 3 });
  return hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}
