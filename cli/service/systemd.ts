import { join } from "node:path";
import { stateDir } from "../../shared/paths.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { runTool, toolSucceeds } from "./system_tool.ts";

const UNIT = "tma1-server.service";

export const systemd: ServiceManager = {
  title: "systemd user unit",
  definition: (service) => ({
    path: join(stateDir(service.env, "XDG_CONFIG_HOME", ".config"), "systemd", "user", UNIT),
    text: unitText(service),
  }),
  register: () => systemctl("daemon-reload").then(() => systemctl("enable", UNIT)),
  unregister: () => toolSucceeds("systemctl", "--user", "disable", UNIT),
  start: () => systemctl("start", UNIT),
  stop: () => toolSucceeds("systemctl", "--user", "stop", UNIT),
};

/** Containers, and many WSL and SSH logins, have `systemctl` but no manager for the user. */
export function hasUserSession(): Promise<boolean> {
  return toolSucceeds("systemctl", "--user", "show-environment");
}

function systemctl(...args: string[]): Promise<void> {
  return runTool("systemctl", "--user", ...args);
}

function unitText({ command, variables }: Service): string {
  return [
    "[Unit]",
    "Description=tma1, observability for coding agents",
    "",
    "[Service]",
    // systemd refuses a program whose path has quotes or backslashes, but takes any argument.
    `ExecStart=/bin/sh ${command.map((word) => quote(word).replaceAll("$", "$$$$")).join(" ")}`,
    ...Object.entries(variables).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
    "Restart=on-failure",
    "RestartSec=3",
    // Only the server is asked to stop, so that it can finish writing to a database that it started.
    "KillMode=mixed",
    "",
    "[Install]",
    "WantedBy=default.target\n",
  ].join("\n");
}

/** systemd reads JSON's escapes, and takes `%` for the start of a specifier. */
function quote(word: string): string {
  return JSON.stringify(word).replaceAll("%", "%%");
}
