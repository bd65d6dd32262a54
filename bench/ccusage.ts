/** The peer of `tma1 usage`. It is installed with npm into the system's temporary folder. */
import { join } from "node:path";
import { cachedFolder } from "./history/cache.ts";

const VERSION = "20.0.24";

export interface CcusageTotals {
  inputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  outputTokens: number;
  totalCost: number;
}

/** @returns what runs its native binary, offline, on the transcripts below `home`. */
export async function ccusageOn(home: string): Promise<(report?: string) => Promise<CcusageTotals>> {
  const installed = await cachedFolder(
    "ccusage",
    VERSION,
    (folder) =>
      run("npm", { args: ["install", "--silent", "--ignore-scripts", "--prefix", folder, `ccusage@${VERSION}`] }),
  );
  const binary = join(
    installed,
    "node_modules",
    "@ccusage",
    `ccusage-${process.platform}-${process.arch}`,
    "bin",
    "ccusage",
  );
  // Its own launcher does the same.
  await Deno.chmod(binary, 0o755);
  return async (report = "daily") => {
    const args = [report, "--json", "--offline", "--timezone", "UTC"];
    return JSON.parse(await run(binary, { args, clearEnv: true, env: { HOME: home }, cwd: home })).totals;
  };
}

async function run(program: string, options: Deno.CommandOptions): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, options).output();
  if (!success) throw new Error(`${program} failed: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}
