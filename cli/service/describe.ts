import { join } from "node:path";
import { type Environment, homeDir } from "../../shared/paths.ts";
import { selfCommand } from "../../shared/self_command.ts";
import type { Settings } from "../../shared/settings.ts";
import { background } from "./background.ts";
import { hasDesktopSession, launchd } from "./launchd.ts";
import type { Service, ServiceManager } from "./manager.ts";
import type { ServiceRecord } from "./record.ts";
import { scheduledTask } from "./scheduled_task.ts";
import { hasUserSession, systemd } from "./systemd.ts";

type ManagerName = ServiceRecord["manager"];

export const MANAGERS: Record<ManagerName, ServiceManager> = {
  systemd,
  launchd,
  scheduled_task: scheduledTask,
  background,
};

/** A service sees nothing of the user's shell. These tell it where the agents' files, git and a proxy are. */
const CARRIED = [
  ...["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR"],
  ...["XDG_CONFIG_HOME", "PATH", "TZ", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"],
];

export async function availableManager(): Promise<ManagerName> {
  if (Deno.build.os === "windows") return "scheduled_task";
  if (Deno.build.os === "darwin") return await hasDesktopSession() ? "launchd" : "background";
  return await hasUserSession() ? "systemd" : "background";
}

/** A variable that is unset keeps its earlier value, and one that is empty loses it. */
export function carriedVariables(env: Environment, earlier: Record<string, string> = {}): Record<string, string> {
  const values = CARRIED.map((name) => [name, env[name] ?? earlier[name]]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

export function describeService(env: Environment, settings: Settings, { variables }: ServiceRecord): Service {
  const logPath = serviceLogPath(env, settings);
  return {
    settings,
    env,
    command: [...selfCommand(settings), "serve"],
    variables: {
      TMA1_PORT: String(settings.port),
      TMA1_DATA_DIR: settings.dataDir,
      TMA1_LOG_FILE: logPath,
      ...variables,
    },
    logPath,
  };
}

export function serviceLogPath(env: Environment, { dataDir }: Settings): string {
  return join(
    Deno.build.os === "darwin" ? join(homeDir(env), "Library", "Logs") : join(dataDir, "logs"),
    "tma1-server.log",
  );
}
