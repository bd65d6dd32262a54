import { baseName, isCode, normalPath, resolvePath } from "./paths.ts";
import type { Step } from "./shell/read_command.ts";
import type { ErrorSite } from "./shell/read_output.ts";
import type { Thread } from "./thread.ts";
import { MINUTE } from "./time.ts";

/** How long after an edit a failure may be put down to it. */
export const AFTER_EDIT = 10 * MINUTE;
/** Every package of a workspace has one. */
const COMMON_NAME = /(^|\/)(index|mod|lib|__init__)\.\w+$/;
/** Go reports these at the import, but the cure is a download and no change to that file. */
const MISSING_MODULE = /missing go\.sum entry|no required module provides|@v\S+: Get "/;

export interface Blame {
  /** The first new error in a file that the thread had just edited, a linter's last. Its path is absolute. */
  culprit?: ErrorSite;
  /** The errors that followed no edit of their file. A later edit of it does not make them the thread's. */
  oldErrors: string[];
}

export function blameOf(thread: Thread, sites: ErrorSite[], steps: Step[], ts: number): Blame {
  const earlier = new Set(thread.failures.values().flatMap(({ latest }) => latest.oldErrors));
  const oldErrors: string[] = [];
  const culprits: ErrorSite[] = [];
  for (const site of sites) {
    // An edit moves the lines, and each runner spells the folder in its own way.
    const error = `${baseName(site.path)} ${site.message.replace(site.path, "").replace(/\d+/g, "")}`;
    const path = knownFile(thread, site.path, steps) ?? "";
    if (earlier.has(error) || ts - (thread.views.get(path)?.editedAt ?? 0) > AFTER_EDIT) oldErrors.push(error);
    else if (isCode(path) && !MISSING_MODULE.test(site.message)) culprits.push({ ...site, path });
  }
  return { culprit: culprits.find(({ lint }) => !lint) ?? culprits[0], oldErrors };
}

/** A workspace's runner prints paths from a package's folder, so an ending will do if it can mean only one file. */
function knownFile({ views }: Thread, printed: string, steps: Step[]): string | undefined {
  const exact = steps.map(({ folder }) => resolvePath(folder, printed)).find((path) => views.has(path));
  if (exact !== undefined || COMMON_NAME.test(printed)) return exact;
  const matches = filesEndingIn(views, printed);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Whether any file that the thread has edited may be the one that was printed so. */
export function mayHaveEdited({ views }: Thread, printed: string): boolean {
  return filesEndingIn(views, printed).some((path) => views.get(path)!.editedAt > 0);
}

function filesEndingIn(views: Thread["views"], printed: string): string[] {
  const ending = `/${normalPath(printed).replace(/^(\.\.\/)+/, "")}`;
  return [...views.keys()].filter((path) => `/${path}`.endsWith(ending));
}
