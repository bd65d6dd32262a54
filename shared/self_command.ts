import { join } from "node:path";
import type { Settings } from "./settings.ts";

/**
 * The command line by which an agent or the service starts tma1; a subcommand goes after it. It names the launcher,
 * which `tma1 install` keeps in the data folder, so it stays the same however tma1 is installed, moved or upgraded.
 */
export function selfCommand(settings: Pick<Settings, "dataDir">, os = Deno.build.os): [string, ...string[]] {
  const launcher = launcherPath(settings, os);
  return os === "windows" ? ["cmd", "/d", "/c", launcher] : [launcher];
}

export function launcherPath({ dataDir }: Pick<Settings, "dataDir">, os = Deno.build.os): string {
  return join(dataDir, "bin", os === "windows" ? "tma1-launcher.cmd" : "tma1-launcher");
}
