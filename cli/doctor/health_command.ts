import { type Command, parseFlags } from "../command.ts";
import { printJson } from "../output/print.ts";
import { checkup } from "./checkup.ts";
import { printReport } from "./print_report.ts";
import { reportOf } from "./report.ts";

const flags = { json: { type: "boolean", help: "Print the whole report as one object" } } as const;

/** `status` and `doctor` run the same checks, and differ in how much they print. */
export function healthCommand(name: "status" | "doctor", description: string): Command {
  return {
    usage: "[flags]",
    description: `${description}\nEach problem comes with its fix. The exit code is 1 if there is one.`,
    flags,
    examples: [`tma1 ${name}`, `tma1 ${name} --json`],

    async run(args: string[]): Promise<number> {
      const { values } = parseFlags(args, flags);
      const report = reportOf(await checkup(Deno.env.toObject()));
      if (values.json) await printJson(report);
      else printReport(report, name === "status");
      return report.ok ? 0 : 1;
    },
  };
}
