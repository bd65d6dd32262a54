import type { ForgetRequest } from "../../proto/gen/tma1/v1/data_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { type Command, type Parsed, parseFlags } from "../command.ts";
import { askStore } from "../data/ask_store.ts";
import { describeAmount } from "../data/describe_amount.ts";
import { projectNamed } from "../project_flag.ts";
import { parseTime } from "../usage/parse_time.ts";

const flags = {
  session: { type: "string", multiple: true, value: "ID", help: "One session, by its id or the start of it" },
  project: {
    type: "string",
    multiple: true,
    value: "NAME",
    help: "One project so far, by its name, its key or a path such as .",
  },
  before: {
    type: "string",
    multiple: true,
    value: "TIME",
    help: "Everything before a local date or time, or an age such as 30d",
  },
  "dry-run": { type: "boolean", short: "n", help: "Say how much would go, and remove nothing" },
  yes: { type: "boolean", short: "y", help: "Do not ask first, as it does in a terminal" },
} as const;

export default {
  usage: "--session ID | --project NAME | --before TIME",
  description: "Removes data from every table, from search and from what agents are told. It is not imported again.\n" +
    "This cannot be undone. The agents' own transcripts are left alone.",
  flags,
  examples: ["tma1 forget --session b2f5d22a", "tma1 forget --project . --dry-run", "tma1 forget --before 2026-01-01"],

  async run(args: string[]): Promise<number> {
    const { values } = parseFlags(args, flags);
    const selection = await selectionOf(values);
    const forget = async (dryRun: boolean): Promise<string> =>
      describeAmount((await askStore((client) => client.forget({ selection, dryRun }))).forgotten!);

    if (values["dry-run"]) console.log(`Would forget ${await forget(true)}.`);
    else if (!values.yes && Deno.stdin.isTerminal() && !confirm(`Forget ${await forget(true)} for good?`)) return 1;
    else console.log(`Forgot ${await forget(false)}.`);
    return 0;
  },
} satisfies Command;

async function selectionOf(values: Parsed<typeof flags>["values"]): Promise<ForgetRequest["selection"]> {
  const given = (["session", "project", "before"] as const)
    .flatMap((flag) => (values[flag] ?? []).map((text) => ({ flag, text })));
  if (given.length !== 1) throw new UserError("Give exactly one of --session, --project and --before.");
  const { flag, text } = given[0]!;
  if (flag === "before") return { case: flag, value: parseTime(flag, text, Temporal.Now.zonedDateTimeISO()).start };
  return { case: flag, value: flag === "project" ? await projectNamed(text) : text };
}
