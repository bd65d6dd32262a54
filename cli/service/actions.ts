import { applyChanges, type FileChange, missingFolder } from "../../adapters/wiring/apply_changes.ts";
import { Draft } from "../../adapters/wiring/draft.ts";
import { launcherEdit } from "../../adapters/wiring/launcher.ts";
import { Receipts } from "../../adapters/wiring/receipts.ts";
import { readTextFile } from "../../adapters/wiring/text_file.ts";
import { lockHolder } from "../../server/lock.ts";
import { UserError } from "../../shared/errors.ts";
import type { Environment } from "../../shared/paths.ts";
import { dashboardUrl, loadSettings, type Settings } from "../../shared/settings.ts";
import { say } from "../output/say.ts";
import { dropUnusedPackage, keepPackage } from "../wiring/keep_package.ts";
import { availableManager, carriedVariables, describeService, MANAGERS } from "./describe.ts";
import { requireStopped, startAndWait } from "./lifecycle.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { readRecord, recordChange, type ServiceRecord } from "./record.ts";
import { savedSettingsChange } from "./saved_settings.ts";

/** Replaces an earlier service, and leaves the server running. */
export async function install(env: Environment): Promise<void> {
  const settings = loadSettings(env);
  const earlier = readRecord(settings.dataDir);
  const record: ServiceRecord = {
    manager: await availableManager(),
    variables: carriedVariables(env, earlier?.variables),
  };
  const manager = MANAGERS[record.manager];
  const service = describeService(env, settings, record);
  const definition = manager.definition?.(service);
  record.madeFolder = earlier?.madeFolder ?? (definition && missingFolder(definition.path));

  if (earlier && earlier.manager !== record.manager) await retire(env, settings, earlier);
  await manager.stop(service);
  requireStopped(settings);
  await keepPackage(settings.dataDir);
  applyChanges([
    ...launcherChanges("apply", settings),
    savedSettingsChange(env),
    recordChange(settings.dataDir, record),
    ...definition ? [{ before: readTextFile(definition.path), text: definition.text, mode: 0o600 }] : [],
  ]);
  dropUnusedPackage(settings.dataDir);
  await manager.register?.(service);
  const ready = await startAndWait(manager, service);

  if (definition) say(`Installed the ${manager.title}, which starts tma1 at login: ${definition.path}`);
  else {
    say("No service manager answers here, so tma1 runs as a background process.", "yellow");
    say("After the machine restarts, run `tma1 service start`.", "yellow");
  }
  sayRunning(service, ready);
}

export async function uninstall(env: Environment): Promise<void> {
  const settings = loadSettings(env);
  const record = readRecord(settings.dataDir);
  if (!record) return say("The service is not installed.");
  await retire(env, settings, record);
  applyChanges([recordChange(settings.dataDir), ...launcherChanges("revert", settings)]);
  dropUnusedPackage(settings.dataDir);
  say(`The service is stopped and removed. What it recorded stays in ${settings.dataDir}`);
}

export async function start(env: Environment): Promise<void> {
  const { manager, service } = installed(env);
  sayRunning(service, lockHolder(service.settings.dataDir) !== undefined || await startAndWait(manager, service));
}

/** With no service installed, it succeeds if no server runs either. */
export async function stop(env: Environment): Promise<void> {
  const settings = loadSettings(env);
  const record = readRecord(settings.dataDir);
  if (record) await MANAGERS[record.manager].stop(describeService(env, settings, record));
  requireStopped(settings);
  say("tma1 is stopped.");
}

/** @returns 0 only if the service is installed and running. */
export function status(env: Environment): number {
  const { manager, service } = installed(env);
  const server = lockHolder(service.settings.dataDir);
  const definition = manager.definition?.(service);
  say(server ? `tma1 is running at ${server.url} (process ${server.pid}).` : "tma1 is stopped.", "bold");
  say(`Service  ${manager.title}${definition ? `, ${definition.path}` : ""}`);
  say(`Log      ${service.logPath}`);
  return server ? 0 : 1;
}

function installed(env: Environment): { manager: ServiceManager; service: Service } {
  const settings = loadSettings(env);
  const record = readRecord(settings.dataDir);
  if (!record) throw new UserError("The service is not installed. Run `tma1 service install`.");
  return { manager: MANAGERS[record.manager], service: describeService(env, settings, record) };
}

async function retire(env: Environment, settings: Settings, record: ServiceRecord): Promise<void> {
  const manager = MANAGERS[record.manager];
  const service = describeService(env, settings, record);
  await manager.stop(service);
  await manager.unregister?.(service);
  const definition = manager.definition?.(service);
  if (definition) applyChanges([{ before: readTextFile(definition.path), madeFolder: record.madeFolder }]);
}

/** The service shares the launcher with the wired agents, and it stays until the last of them is gone. */
function launcherChanges(step: "apply" | "revert", settings: Settings): FileChange[] {
  const edit = launcherEdit(settings);
  const receipts = new Receipts(settings.dataDir);
  const file = readTextFile(edit.path);
  const draft = new Draft(file, receipts.of(file.path));
  draft[step](edit, "service", false);
  return [receipts.change(), draft.change()];
}

function sayRunning({ settings, logPath }: Service, ready: boolean): void {
  say(`tma1 is running at ${dashboardUrl(settings)}`, "bold");
  if (!ready) say(`It is still opening its store. Its log is ${logPath}`, "yellow");
}
