import { isCode, normalPath, resolvePath } from "./paths.ts";
import type { Step } from "./shell/read_command.ts";
import type { ErrorSite } from "./shell/read_output.ts";
import type { Thread } from "./thread.ts";
import { MINUTE } from "./time.ts";

/** How long after an edit a failure may be put down to it. */
export const AFTER_EDIT = 10 * MINUTE;
/** Every package of a workspace has one. */
const COMMON_NAME = /(^|\/)(index|mod|lib|__init__)\.\w+$/;
/** Go reports these at the import, but the cure is a download and no change to that file. */
const MISSING_MODULE = /missing go\.sum entry|@v\S+: Get "/;

/** The first error in a file that the thread has just edited, with that file's absolute path. */
export function culpritOf(thread: Thread, sites: ErrorSite[], steps: Step[], ts: number): ErrorSite | undefined {
  for (const site of sites) {
    if (MISSING_MODULE.test(site.message)) continue;
    const path = knownFile(thread, site.path, steps);
    if (path === undefined || !isCode(path)) continue;
    if (ts - (thread.views.get(path)?.editedAt ?? 0) <= AFTER_EDIT) return { ...site, path };
  }
  return undefined;
}

/** A workspace's runner prints paths from a package's folder, so an ending will do if it can mean only one file. */
function knownFile({ views }: Thread, printed: string, steps: Step[]): string | undefined {
  const exact = steps.map(({ folder }) => resolvePath(folder, printed)).find((path) => views.has(path));
  if (exact !== undefined || COMMON_NAME.test(printed)) return exact;
  const ending = `/${normalPath(printed).replace(/^(\.\.\/)+/, "")}`;
  const matches = [...views.keys()].filter((path) => path.endsWith(ending));
  return matches.length === 1 ? matches[0] : undefined;
}
