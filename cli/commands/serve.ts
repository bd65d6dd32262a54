import { existsSync } from "node:fs";
import { startServer } from "../../server/mod.ts";
import { isUserError, messageOf } from "../../shared/errors.ts";
import { log, LOG_FILE, setLogLevel } from "../../shared/log.ts";
import { launcherPath } from "../../shared/self_command.ts";
import { dashboardUrl, loadSettings, type Settings } from "../../shared/settings.ts";
import { VERSION } from "../../shared/version.ts";
import { type Command, parseFlags } from "../command.ts";

/** `npx` and `deno task` pass on a signal that their child has had too. */
const SAME_SIGNAL_MS = 500;

const flags = {
  demo: {
    type: "boolean",
    help: "Show a made-up month on port 14319, from a temporary store. Your own data is not read",
  },
} as const;

export default {
  usage: "[flags]",
  description: "Records what your agents do, answers their hooks and serves the dashboard, until it is stopped.\n" +
    "The first start imports the history that is already on this machine.",
  flags,
  examples: [
    "tma1",
    "tma1 serve --demo",
    "TMA1_PORT=14319 TMA1_DATA_DIR=~/scratch/tma1 tma1 serve",
    "TMA1_DISABLE_INJECTION=1 tma1 serve",
  ],

  async run(args: string[]): Promise<number | void> {
    const { demo } = parseFlags(args, flags).values;
    try {
      await (demo ? serveDemo() : serve(loadSettings(), stopSignal));
    } catch (error) {
      if (!LOG_FILE) throw error;
      // Nobody reads a service's standard error. `tma1 service` looks for this line.
      log("error", messageOf(error), { fatal: true, stack: isUserError(error) ? undefined : Object(error).stack });
      return 1;
    }
  },
} satisfies Command;

async function serve(settings: Settings, stopped: () => Promise<void>): Promise<void> {
  setLogLevel(settings.logLevel);
  const server = await startServer(settings);
  log("info", `tma1 ${VERSION} is at ${dashboardUrl(settings)}`, { data: settings.dataDir });
  // A signal must be heard while the agents' files are read.
  await Promise.all([stopped(), checkInstall(settings)]);
  await server.stop();
}

async function checkInstall(settings: Settings): Promise<void> {
  if (!existsSync(launcherPath(settings))) return;
  await (await import("../wiring/warn_outdated.ts")).warnOfOutdatedWiring(settings);
}

async function serveDemo(): Promise<void> {
  const { prepareDemo } = await import("../../server/demo/mod.ts");
  // Listened for from now on, so that the folder is removed however early the signal comes.
  const stopped = stopSignal();
  const home = Deno.makeTempDirSync({ prefix: "tma1-demo-" });
  try {
    log("info", "Making up a month of activity. It is deleted when you stop the demo");
    await serve(await prepareDemo(home), () => stopped);
  } finally {
    Deno.removeSync(home, { recursive: true });
  }
}

/** Resolves at the first signal. A later one ends the process at once. */
function stopSignal(): Promise<void> {
  const signals: Deno.Signal[] = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"];
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    for (const signal of signals) {
      Deno.addSignalListener(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > SAME_SIGNAL_MS) Deno.exit(1);
        resolve();
      });
    }
  });
}
