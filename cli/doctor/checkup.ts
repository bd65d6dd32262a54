import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type AgentWiring, inspectWiring } from "../../adapters/wiring/inspect_wiring.ts";
import { type Intake, IntakeService } from "../../proto/gen/tma1/v1/intake_pb.ts";
import { type Status, StatusService } from "../../proto/gen/tma1/v1/status_pb.ts";
import { type Holder, lockHolder } from "../../server/lock.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Environment } from "../../shared/paths.ts";
import { selfCommand } from "../../shared/self_command.ts";
import { loadSettings, serverUrl, type Settings } from "../../shared/settings.ts";
import { parseOverrides, readPriceFile } from "../../store/prices/overrides.ts";
import { askServer } from "../ask_server.ts";
import { MANAGERS, serviceLogPath } from "../service/describe.ts";
import { readRecord } from "../service/record.ts";

const ANSWER_MS = 5000;

/** The facts that `status` and `doctor` judge. Gathering them changes nothing. */
export interface Checkup {
  now: number;
  settings: Settings;
  /** The server that has the data folder, whether or not it answers. */
  holder?: Holder;
  status?: Status;
  intake?: Intake;
  service?: { title: string; logPath: string };
  storeBytes: number;
  /** What is wrong with `prices.json`. */
  priceFault?: string;
  agents: AgentWiring[];
  /** The version of the tma1 that the agents and the service start. Absent if that does not run. */
  launcherVersion?: string;
}

export async function checkup(env: Environment): Promise<Checkup> {
  const settings = loadSettings(env);
  const holder = lockHolder(settings.dataDir);
  const url = holder?.url ?? serverUrl(settings);
  const record = readRecord(settings.dataDir);
  const [launcherVersion, status, intake, agents] = await Promise.all([
    versionOf(selfCommand(settings)),
    askServer(StatusService, (client) => client.getStatus({}, { timeoutMs: ANSWER_MS }), url).catch(() => undefined),
    askServer(IntakeService, (client) => client.getIntake({}, { timeoutMs: ANSWER_MS }), url).catch(() => undefined),
    inspectWiring({ env, settings }),
  ]);
  const service = record && { title: MANAGERS[record.manager].title, logPath: serviceLogPath(env, settings) };
  const storeBytes = folderSize(join(settings.dataDir, "data"));
  const priceFault = faultIn(join(settings.dataDir, "prices.json"));
  return {
    now: Date.now(),
    settings,
    holder,
    status,
    intake,
    service,
    storeBytes,
    priceFault,
    agents,
    launcherVersion,
  };
}

async function versionOf([program, ...args]: [string, ...string[]]): Promise<string | undefined> {
  try {
    const signal = AbortSignal.timeout(6 * ANSWER_MS);
    const { stdout } = await new Deno.Command(program, { args: [...args, "version"], signal }).output();
    return /^tma1-server (\S+)/.exec(new TextDecoder().decode(stdout))?.[1];
  } catch {
    return undefined;
  }
}

function faultIn(pricesPath: string): string | undefined {
  const text = readPriceFile(pricesPath);
  if (typeof text !== "string") return text.message;
  try {
    return void parseOverrides(text, pricesPath);
  } catch (error) {
    return messageOf(error);
  }
}

function folderSize(path: string): number {
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info?.isDirectory()) return info?.size ?? 0;
  return readdirSync(path).reduce((sum, name) => sum + folderSize(join(path, name)), 0);
}
