import { join } from "node:path";
import { powershellQuote } from "../../shared/quote.ts";
import { launcherPath } from "../../shared/self_command.ts";
import { startScript } from "../../shared/start_script.ts";
import { endServer } from "./background.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { runTool } from "./system_tool.ts";

const TASK = "-TaskName 'TMA1 Server'";
const IF_THERE = "-ErrorAction SilentlyContinue; exit 0";

/** A task has no environment of its own, so it runs a batch file that sets one. */
export const scheduledTask: ServiceManager = {
  title: "scheduled task",
  definition(service: Service): { path: string; text: string } {
    const note = "Run by the scheduled task. `tma1 service install` rewrites this file.";
    const command = [launcherPath(service.settings, "windows"), "serve"];
    return { path: scriptPath(service), text: startScript({ note, variables: service.variables, command }, "windows") };
  },
  register: (service) =>
    powershell(
      "$user = [Environment]::UserDomainName + '\\' + [Environment]::UserName",
      // Without `conhost --headless` a console window would stay open.
      `$arguments = '--headless cmd /d /c call {0}{1}{0}' -f [char]34, ${powershellQuote(scriptPath(service))}`,
      "$action = New-ScheduledTaskAction -Execute conhost.exe -Argument $arguments",
      "$trigger = New-ScheduledTaskTrigger -AtLogOn -User $user",
      "$settings = New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -Priority 5 " +
        "-ExecutionTimeLimit ([TimeSpan]::Zero) -RestartCount 3 -RestartInterval ([TimeSpan]::FromMinutes(1))",
      `Register-ScheduledTask ${TASK} -Action $action -Trigger $trigger -Settings $settings -Force`,
    ),
  unregister: () => powershell(`Unregister-ScheduledTask ${TASK} -Confirm:$false ${IF_THERE}`),
  start: () => powershell(`Start-ScheduledTask ${TASK}`),
  async stop(service: Service): Promise<void> {
    // This ends only the process that the task started, and the server is further down.
    await powershell(`Stop-ScheduledTask ${TASK} ${IF_THERE}`);
    await endServer(service);
  },
};

function scriptPath({ settings }: Service): string {
  return join(settings.dataDir, "bin", "tma1-service.cmd");
}

function powershell(...statements: string[]): Promise<void> {
  const script = ["$ErrorActionPreference = 'Stop'", ...statements].join("; ");
  return runTool("powershell", "-NoProfile", "-NonInteractive", "-Command", script);
}
