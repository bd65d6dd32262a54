import { join, resolve } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";
import { type Command, parseFlags } from "../command.ts";
import { askStore } from "../data/ask_store.ts";
import { describeAmount } from "../data/describe_amount.ts";

export default {
  usage: "[folder]",
  description: "Writes everything recorded to a new or empty folder, one Parquet file for each table.\n" +
    "It is a picture of one moment, whether or not the server runs. The default folder is tma1-export-<time>.",
  flags: {},
  examples: ["tma1 export", "tma1 export ~/backups/tma1"],

  async run(args: string[]): Promise<void> {
    const now = Temporal.Now.plainDateTimeISO().toString({ smallestUnit: "second" }).replaceAll(":", "");
    const target = resolve(parseFlags(args, {}, 1).positionals[0] ?? `tma1-export-${now}`);
    const entries = await writingTo(target, async () => {
      await Deno.mkdir(target, { recursive: true, mode: 0o700 });
      return await Array.fromAsync(Deno.readDir(target));
    });
    if (entries.length > 0) throw new UserError(`${target} is not empty. Name a new folder.`);

    const { folder, exported } = await askStore((client) => client.export({}));
    await writingTo(target, () => copyOut(folder, target)).finally(() => Deno.remove(folder, { recursive: true }));
    console.log("%s", `Exported ${describeAmount(exported!)} to ${target}`);
  },
} satisfies Command;

/** The manifest goes last, so that a copy which was cut short is not taken for an export. */
async function copyOut(staged: string, target: string): Promise<void> {
  const names = [...Deno.readDirSync(staged)].map(({ name }) => name);
  for (const name of names.sort((a, b) => Number(a.endsWith(".json")) - Number(b.endsWith(".json")))) {
    // A copy keeps its source's mode.
    await Deno.chmod(join(staged, name), 0o600);
    await Deno.copyFile(join(staged, name), join(target, name));
  }
}

function writingTo<Result>(target: string, work: () => Promise<Result>): Promise<Result> {
  return work().catch((error) => {
    throw new UserError(`Cannot write to ${target}: ${messageOf(error)}`);
  });
}
