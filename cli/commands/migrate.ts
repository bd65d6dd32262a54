import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockDataDir } from "../../server/lock.ts";
import { UserError } from "../../shared/errors.ts";
import { log, logBesideResult, setLogLevel } from "../../shared/log.ts";
import { loadSettings, type Settings, settingsPath, STORAGES } from "../../shared/settings.ts";
import type { TableCounts } from "../../store/data/copy_store.ts";
import { type Command, parseFlags } from "../command.ts";
import { grouped } from "../output/numbers.ts";
import { formatTable } from "../output/table.ts";

const flags = {
  to: { type: "string", value: "ENGINE", help: "greptimedb or embedded. The other one is copied" },
} as const;
const REPORT_EVERY_MS = 2000;

export default {
  usage: "--to <engine>",
  description:
    "Copies everything from one storage engine to the other, and compares the counts. Stop the server first.\n" +
    "The source is left as it is. If the copy is cut short, run it again: nothing is doubled.",
  flags,
  examples: [
    "tma1 migrate --to greptimedb",
    "TMA1_DATABASE_URL=postgres://me:password@db.example.com:4003/tma1 tma1 migrate --to greptimedb",
    "tma1 migrate --to embedded",
  ],

  async run(args: string[]): Promise<number> {
    const { to } = parseFlags(args, flags).values;
    const storage = STORAGES.find((name) => name === to);
    if (!storage) throw new UserError(`--to must be ${STORAGES.join(" or ")}.`);
    const settings = { ...loadSettings(), storage };
    setLogLevel(settings.logLevel);
    logBesideResult();
    using _lock = lockDataDir(settings, "Stop it first, so that nothing is recorded during the copy.");

    const counts = (await copyTo(settings)).filter(({ source }) => source > 0);
    const columns = [{ title: "Table" }, ...["Source", "Target", "Missing"].map((title) => ({ title, numeric: true }))];
    console.log(
      await formatTable(columns, counts.map(({ table, source, target, missing }) => [table, source, target, missing])),
    );
    if (counts.some(({ missing }) => missing > 0)) throw new UserError("Some rows did not arrive. Run it again.");
    console.log(
      `\nEvery row arrived. To use the copy, set TMA1_STORAGE=${storage}, ` +
        `or "storage": "${storage}" in ${settingsPath(settings.dataDir)}.`,
    );
    return 0;
  },
} satisfies Command;

async function copyTo(settings: Settings): Promise<TableCounts[]> {
  const from = STORAGES.find((name) => name !== settings.storage)!;
  const place = join(settings.dataDir, "data", from === "embedded" ? "tma1.duckdb" : "greptimedb");
  if ((from === "embedded" || !settings.databaseUrl) && !existsSync(place)) {
    throw new UserError(`There is nothing to copy: ${place} does not exist.`);
  }
  const [{ copyStore }, { openEngine }, { Store }] = await Promise.all([
    import("../../store/data/copy_store.ts"),
    import("../../store/open_engine.ts"),
    import("../../store/store.ts"),
  ]);
  await using stores = new AsyncDisposableStack();
  const source = stores.adopt(await openEngine({ ...settings, storage: from }), (engine) => engine.close());
  const target = stores.adopt(await Store.open(settings), (store) => store.close());
  let reportedAt = performance.now();
  return await copyStore(source, target, (table, rows) => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    log("info", `Copying ${table}: ${grouped(rows)} rows`);
  });
}
