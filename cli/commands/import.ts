import { resolve } from "node:path";
import { UserError } from "../../shared/errors.ts";
import { type Command, parseFlags } from "../command.ts";
import { askStore } from "../data/ask_store.ts";
import { describeAmount } from "../data/describe_amount.ts";

export default {
  usage: "<folder>",
  description: "Merges a folder made by `tma1 export` into the store, whether or not the server runs.\n" +
    "What is already there is not doubled, and what was forgotten stays forgotten.",
  flags: {},
  examples: ["tma1 import ~/backups/tma1"],

  async run(args: string[]): Promise<void> {
    const [folder] = parseFlags(args, {}, 1).positionals;
    if (!folder) throw new UserError("Name a folder made by `tma1 export`.");
    const { added } = await askStore((client) => client.import({ folder: resolve(folder) }));
    console.log(`Added ${describeAmount(added!)}.`);
  },
} satisfies Command;
