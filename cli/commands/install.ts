import { type AgentPlan, planWiring } from "../../adapters/wiring/plan_wiring.ts";
import { isPresent, selectWirings } from "../../adapters/wiring/select_wirings.ts";
import { type Command, parseFlags } from "../command.ts";
import { say } from "../output/say.ts";
import { carryOut } from "../wiring/carry_out.ts";
import { planOptions, WIRING_FLAGS } from "../wiring/flags.ts";
import { dropUnusedPackage, keepPackage } from "../wiring/keep_package.ts";

const flags = { ...WIRING_FLAGS, adapter: { ...WIRING_FLAGS.adapter, default: "claude-code" } } as const;

export default {
  usage: "[flags]",
  description: "Wires a coding agent to tma1, so that its work is recorded and it hears what tma1 sees.\n" +
    "Your own settings are kept, running it again is harmless, and `tma1 uninstall` undoes it.",
  flags,
  examples: [
    "tma1 install",
    "tma1 install --adapter all --dry-run",
    "tma1 install --adapter claude-code,codex --project .",
  ],

  async run(args: string[]): Promise<void> {
    const { values } = parseFlags(args, flags);
    const options = planOptions(values);
    const wirings = await selectWirings(values.adapter, (wiring) => isPresent(wiring, options.env));
    if (wirings.length === 0) {
      return say("No agent was found on this machine. To wire one anyway, name it in --adapter.");
    }

    const plan = planWiring("install", wirings, options);
    if (!values["dry-run"]) await keepPackage(options.settings.dataDir);
    carryOut(plan, values["dry-run"]);
    if (!values["dry-run"]) dropUnusedPackage(options.settings.dataDir);
    for (const agent of plan.agents) report(agent, plan.changes.length > 0, values["dry-run"]);
    if (values["dry-run"]) say("This was a dry run: nothing was changed.");
  },
} satisfies Command;

function report({ wiring, outcomes }: AgentPlan, changed: boolean, dryRun = false): void {
  const state = !changed ? "was already wired" : dryRun ? "would be wired" : "is wired";
  say(`${wiring.title} ${state} to tma1.`, "bold");
  for (const { edit, changed, obstacle, warning } of outcomes) {
    if (warning) say(`  Its hooks will not run, because ${edit.path} ${warning}.`, "yellow");
    if (obstacle) say(`  Its ${edit.purpose} settings are left alone, because ${obstacle}.`, "yellow");
    else if (changed && edit.followUp) say(`  ${edit.followUp}`);
  }
}
