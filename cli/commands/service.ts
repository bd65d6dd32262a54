import { UserError } from "../../shared/errors.ts";
import { type Command, parseFlags } from "../command.ts";
import { install, start, status, stop, uninstall } from "../service/actions.ts";

const ACTIONS = new Map(Object.entries({ install, uninstall, start, stop, status }));
const USAGE = [...ACTIONS.keys()].join("|");

export default {
  usage: USAGE,
  description: "Keeps the server running: as a systemd user unit, a launchd agent or a scheduled task, or as a\n" +
    "background process where there is none of them. `install` saves the TMA1_ settings in your environment,\n" +
    "and starts or restarts the server. `uninstall` keeps what was recorded.",
  flags: {},
  examples: ["tma1 service install", "TMA1_DATA_TTL=90d tma1 service install", "tma1 service status"],

  async run(args: string[]): Promise<number | void> {
    const action = ACTIONS.get(parseFlags(args, {}, 1).positionals[0] ?? "");
    if (!action) throw new UserError(`Say what to do: tma1 service ${USAGE}`);
    return await action(Deno.env.toObject());
  },
} satisfies Command;
