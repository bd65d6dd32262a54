import { existsSync } from "node:fs";
import { join } from "node:path";
import { changesAnything, type FileChange } from "./apply_changes.ts";
import { Draft, type Outcome } from "./draft.ts";
import { hookScriptEdit } from "./hook_script.ts";
import { instructionsEdit } from "./instructions_edit.ts";
import { launcherEdit } from "./launcher.ts";
import { Receipts } from "./receipts.ts";
import { readTextFile } from "./text_file.ts";
import type { Wiring, WiringContext } from "./wiring.ts";

export type Action = "install" | "uninstall";

export interface PlanOptions extends WiringContext {
  /** The project whose instruction file is to be edited. */
  project?: string;
}

export interface AgentPlan {
  wiring: Wiring;
  /** For an install, an edit is wired and current if it has neither changed anything nor met an obstacle. */
  outcomes: Outcome[];
  /** The files that hold something of tma1's for this agent afterwards. */
  held: string[];
}

export interface WiringPlan {
  agents: AgentPlan[];
  /** In an order that is safe to stop at any point: no hook is registered while its script is missing. */
  changes: FileChange[];
  /** The change to tma1's own record of what it has installed. */
  receipts: FileChange;
}

/**
 * Works out what wiring or unwiring some agents would change. It writes nothing.
 *
 * @throws {UserError} naming a file that cannot be read or understood.
 */
export function planWiring(action: Action, wirings: Wiring[], options: PlanOptions): WiringPlan {
  const receipts = new Receipts(options.settings.dataDir);
  const drafts = new Map<string, Draft>();

  function draftOf(path: string): Draft {
    const file = readTextFile(path);
    return drafts.getOrInsertComputed(file.path, () => new Draft(file, receipts.of(file.path)));
  }

  const agents = wirings.map((wiring): AgentPlan => {
    const holder = wiring.home(options.env);
    const own = wiring.edits(options);
    const edits = [
      hookScriptEdit(options.settings),
      launcherEdit(options.settings),
      ...own,
      ...projectFiles(action, wiring, options).map(instructionsEdit),
    ];
    const steps = edits.map((edit) => ({ edit, draft: draftOf(edit.path) }));
    const adopt = receipts.heldBy(holder).length === 0 &&
      steps.some(({ edit, draft }) => edit.purpose === "hooks" && draft.shows(edit));
    const outcomes = action === "install"
      ? steps.map(({ edit, draft }) => draft.apply(edit, holder, adopt))
      : steps.toReversed().map(({ edit, draft }) => draft.revert(edit, holder, adopt));
    return { wiring, outcomes, held: receipts.heldBy(holder) };
  });

  const changes = [...drafts.values()].map((draft) => draft.change()).filter(changesAnything);
  return { agents, changes: action === "install" ? changes : changes.reverse(), receipts: receipts.change() };
}

/** A file that the agent prefers is never created, because it would hide the one that the project has. */
function projectFiles(action: Action, { instructionFiles }: Wiring, { project }: PlanOptions): string[] {
  const paths = project === undefined ? [] : instructionFiles.map((name) => join(project, name));
  if (action === "uninstall") return paths;
  return paths.filter((path) => existsSync(path) || path === paths.at(-1)).slice(0, 1);
}
