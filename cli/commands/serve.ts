import { startServer } from "../../server/mod.ts";
import { log, setLogLevel } from "../../shared/log.ts";
import { dashboardUrl, loadSettings } from "../../shared/settings.ts";
import { VERSION } from "../../shared/version.ts";
import { type Command, parseFlags } from "../command.ts";

const flags = {} as const;

export default {
  usage: "",
  description: "Records what your agents do, answers their hooks and serves the dashboard, until it is stopped.\n" +
    "The first start imports the history that is already on this machine.",
  flags,
  examples: ["tma1", "TMA1_PORT=14319 TMA1_DATA_DIR=~/scratch/tma1 tma1 serve", "TMA1_DISABLE_INJECTION=1 tma1 serve"],

  async run(args: string[]): Promise<void> {
    parseFlags(args, flags);
    const settings = loadSettings();
    setLogLevel(settings.logLevel);
    const server = await startServer(settings);
    log("info", `tma1 ${VERSION} is at ${dashboardUrl(settings)}`, { data: settings.dataDir });
    await stopSignal();
    await server.stop();
  },
} satisfies Command;

/** Resolves at the first signal. A second one ends the process at once. */
function stopSignal(): Promise<void> {
  const signals: Deno.Signal[] = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"];
  return new Promise((resolve) => {
    let stopping = false;
    for (const signal of signals) {
      Deno.addSignalListener(signal, () => {
        if (stopping) Deno.exit(1);
        stopping = true;
        resolve();
      });
    }
  });
}
