import { existsSync } from "node:fs";
import { join } from "node:path";
import { type PlanOptions, planWiring } from "../../adapters/wiring/plan_wiring.ts";
import { selectWirings } from "../../adapters/wiring/select_wirings.ts";
import { lockDataDir } from "../../server/lock.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { homeDir, isWithin } from "../../shared/paths.ts";
import { type Command, parseFlags } from "../command.ts";
import { say } from "../output/say.ts";
import { readRecord } from "../service/record.ts";
import { carryOut } from "../wiring/carry_out.ts";
import { planOptions, WIRING_FLAGS } from "../wiring/flags.ts";
import { dropUnusedPackage } from "../wiring/keep_package.ts";

const flags = {
  ...WIRING_FLAGS,
  "purge-data": {
    type: "boolean",
    help: "Also delete all that tma1 recorded: data/, bin/ and logs/ in its data folder",
  },
} as const;

export default {
  usage: "--adapter LIST [flags]",
  description: "Takes out what `tma1 install` put into an agent's files, and nothing else. Recorded data is kept.",
  flags,
  examples: [
    "tma1 uninstall --adapter claude-code",
    "tma1 uninstall --adapter codex --project . --dry-run",
    "tma1 uninstall --adapter all --purge-data",
  ],

  async run(args: string[]): Promise<void> {
    const { values } = parseFlags(args, flags);
    if (values.adapter === undefined) throw new UserError(`--adapter is required: ${flags.adapter.help}.`);
    const dryRun = values["dry-run"];
    const options = planOptions(values);
    const plan = planWiring("uninstall", await selectWirings(values.adapter, () => true), options);
    const doomed = values["purge-data"] ? foldersToPurge(options, dryRun) : [];

    carryOut(plan, dryRun);
    // A folder that held only the launcher has gone with it.
    for (const folder of doomed.filter(existsSync)) {
      if (!dryRun) await Deno.remove(folder, { recursive: true }).catch((error) => cannotPurge(messageOf(error)));
      say(`${dryRun ? "Would remove" : "Removed"} ${folder}`);
    }
    if (!dryRun) dropUnusedPackage(options.settings.dataDir);
    for (const { wiring, outcomes, held } of plan.agents) {
      const wired = outcomes.some(({ edit, changed }) => changed && edit.purpose === "hooks");
      say(
        `${wiring.title} ${!wired ? "was not" : dryRun ? "would no longer be" : "is no longer"} wired to tma1.`,
        "bold",
      );
      for (const path of held.filter(existsSync)) {
        say(`  ${path} keeps its tma1 block. Name its project in --project to remove it.`);
      }
    }
    if (dryRun) say("This was a dry run: nothing was changed.");
  },
} satisfies Command;

function foldersToPurge({ env, settings }: PlanOptions, dryRun = false): string[] {
  const { dataDir } = settings;
  if (isWithin(dataDir, homeDir(env))) cannotPurge(`the data folder ${dataDir} also holds files of your own`);
  if (readRecord(dataDir)) cannotPurge("the service is installed. Run `tma1 service uninstall` first");
  if (!dryRun && existsSync(join(dataDir, "data"))) {
    lockDataDir(settings, "Stop it first, then purge the data.").close();
  }
  return ["data", "bin", "logs"].map((name) => join(dataDir, name)).filter(existsSync);
}

function cannotPurge(reason: string): never {
  throw new UserError(`Cannot purge the data: ${reason}.`);
}
