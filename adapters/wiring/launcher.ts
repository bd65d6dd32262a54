import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLED, copiedDeno, IN_CACHE, keptPackage, PACKAGE_ROOT } from "../../shared/installation.ts";
import { launcherPath } from "../../shared/self_command.ts";
import type { Settings } from "../../shared/settings.ts";
import { startScript } from "../../shared/start_script.ts";
import { ownFileEdit } from "./own_file_edit.ts";
import type { FileEdit } from "./wiring.ts";

/** The script that `selfCommand` names. It hands over to this very installation, with this data folder. */
export function launcherEdit(settings: Pick<Settings, "dataDir">): FileEdit {
  const script = startScript({
    note: "Starts tma1 for the agents and the service. `tma1 install` rewrites this file.",
    variables: { TMA1_DATA_DIR: settings.dataDir, DENO_NO_UPDATE_CHECK: "1" },
    command: program(settings.dataDir),
  });
  return { ...ownFileEdit("launcher", launcherPath(settings), script), mode: 0o700 };
}

function program(dataDir: string): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const root = IN_CACHE ? keptPackage(dataDir) : fileURLToPath(PACKAGE_ROOT);
  // Homebrew deletes a version's folder at an upgrade, and keeps a link to the current one.
  if (!BUNDLED) {
    return [Deno.execPath().replace(/\/Cellar\/deno\/[^/]+/, "/opt/deno"), "run", "-A", join(root, "main.ts")];
  }
  if (Deno.build.os !== "windows") return [join(root, "bin", "tma1")];
  const deno = IN_CACHE ? copiedDeno(root) : Deno.execPath();
  return [deno, "run", "-A", "--no-config", "--node-modules-dir=manual", join(root, "dist", "app", "main.js")];
}
