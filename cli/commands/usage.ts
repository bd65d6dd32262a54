import { AGENT_SOURCES } from "../../perception/events.ts";
import { findAgent } from "../../shared/agent_names.ts";
import { UserError } from "../../shared/errors.ts";
import { type Command, parseFlags, refuseBoth } from "../command.ts";
import { GROUPINGS } from "../usage/columns.ts";
import { parseTime } from "../usage/parse_time.ts";
import { printUsageCsv, printUsageJson, printUsageTable } from "../usage/print_usage.ts";
import { readUsage } from "../usage/read_usage.ts";

const AGENT_NAMES = AGENT_SOURCES.join(", ");
const GROUPING_NAMES = [...GROUPINGS.keys()].join(", ");

const flags = {
  by: { type: "string", multiple: true, value: "list", help: `One or more of ${GROUPING_NAMES} (default: day)` },
  since: { type: "string", value: "time", help: "From 2026-03-08, 2026-03, 2026-03-08T14:30, today, yesterday or 7d" },
  until: { type: "string", value: "time", help: "Up to this time, or to the end of this day or month" },
  timezone: { type: "string", value: "zone", help: "An IANA time zone for days and times (default: yours)" },
  agent: { type: "string", value: "name", help: `Only one of ${AGENT_NAMES}` },
  project: { type: "string", value: "name", help: "Only this project, by its name, its key or a path such as ." },
  model: { type: "string", value: "name", help: "Only this model" },
  host: { type: "string", value: "name", help: "Only this machine, in a store that several share" },
  session: { type: "string", value: "id", help: "Only this session and its subagents, by its id or the start of it" },
  json: { type: "boolean", help: "Print an object with the rows, totals, burn rate and quotas" },
  csv: { type: "boolean", help: "Print the rows as CSV with a header line" },
} as const;

export default {
  usage: "[flags]",
  description: "Shows your agents' model calls, tokens and cost at API prices. It needs no running server.\n" +
    "To set a model's price, in USD per million tokens, write prices.json in the data folder (~/.tma1):\n" +
    '  { "my-model": { "input": 3, "output": 15 } }',
  flags,
  examples: [
    "tma1 usage --since 7d",
    "tma1 usage --by month,model",
    "tma1 usage --by branch --project shop --since 2026-03 --until 2026-03",
    "tma1 usage --by session --timezone Asia/Kolkata --json",
  ],

  async run(args: string[]): Promise<void> {
    const { values } = parseFlags(args, flags);
    refuseBoth(values, "json", "csv");
    const groupBy = (values.by ?? ["day"]).flatMap((list) => list.split(",")).map((name) => name.trim());
    const labels = [...new Set(groupBy.flatMap((name) => GROUPINGS.get(name) ?? refuse("by", name, GROUPING_NAMES)))];

    const now = nowIn(values.timezone);
    const since = values.since === undefined ? undefined : parseTime("since", values.since, now).start;
    // To a filter, 0 means no limit.
    const until = values.until === undefined ? undefined : Math.max(1, parseTime("until", values.until, now).end);
    if (since !== undefined && until !== undefined && since >= until) {
      throw new UserError("--since must come before --until.");
    }
    const { agent, model, host, session: sessionId } = values;
    const project = values.project && await (await import("../project_flag.ts")).projectNamed(values.project);
    const agentSource = agent === undefined ? undefined : findAgent(agent) ?? refuse("agent", agent, AGENT_NAMES);
    const filter = { since, until, agentSource, project, model, host, sessionId };

    const answer = await readUsage({ filter, groupBy, timeZone: now.timeZoneId });
    if (values.json) await printUsageJson(answer, labels, now.timeZoneId);
    else if (values.csv) await printUsageCsv(answer, labels);
    else await printUsageTable(answer, labels, now);
  },
} satisfies Command;

function nowIn(timeZone: string | undefined): Temporal.ZonedDateTime {
  try {
    return Temporal.Now.zonedDateTimeISO(timeZone);
  } catch {
    return refuse("timezone", String(timeZone), "the IANA names, such as Europe/Paris");
  }
}

function refuse(flag: string, value: string, choices: string): never {
  throw new UserError(`--${flag} cannot be "${value}". Choose from ${choices}.`);
}
