import { existsSync } from "node:fs";
import { join } from "node:path";
import { withoutBrackets } from "../../shared/hosts.ts";
import { powershellQuote, shellQuote } from "../../shared/quote.ts";
import { serverUrl, type Settings } from "../../shared/settings.ts";
import { applyChanges } from "./apply_changes.ts";
import { ownFileEdit } from "./own_file_edit.ts";
import { readTextFile } from "./text_file.ts";
import powershellScript from "./tma1-hook.ps1" with { type: "text" };
import bashScript from "./tma1-hook.sh" with { type: "text" };
import type { FileEdit } from "./wiring.ts";

type ScriptSettings = Pick<Settings, "dataDir" | "host" | "port">;

/** The script that every agent's hooks run, with the server's address in it. */
export function hookScriptEdit(settings: ScriptSettings, os = Deno.build.os): FileEdit {
  const { hostname, host } = new URL(serverUrl(settings));
  const script = (os === "windows" ? powershellScript : withShebang(bashScript))
    .replace("@HOST@", withoutBrackets(hostname))
    .replace("@PORT@", String(settings.port))
    .replace("@AUTHORITY@", host);
  return { ...ownFileEdit("hook script", scriptPath(settings, os), script), mode: 0o700 };
}

/** Writes the hook script if it is missing or out of date. @returns whether it was. */
export function restoreHookScript(settings: ScriptSettings): boolean {
  const { path, mode, apply } = hookScriptEdit(settings);
  const before = readTextFile(path);
  return applyChanges([{ before, text: apply("", {}), mode }]).length > 0;
}

/**
 * The shell command that runs the script. It succeeds in silence even if the script is gone or damaged, because agents
 * show a failed hook to the user or deny the tool.
 */
export function hookCommand(settings: ScriptSettings, args: string[] = [], os = Deno.build.os): string {
  const path = scriptPath(settings, os);
  if (os !== "windows") return `${[shellQuote(path), ...args].join(" ")} 2>/dev/null || true`;
  // This form reads the same in cmd, PowerShell and Git Bash, whichever the agent uses.
  const call = ["&", powershellQuote(path.replaceAll("\\", "/")), ...args].join(" ");
  return `powershell -NoProfile -ExecutionPolicy Bypass -Command "try { ${call} } catch {}; exit 0"`;
}

/** Whether a command runs the script, from whichever data folder. */
export function runsHookScript(command: unknown): boolean {
  return typeof command === "string" && /[\\/]hooks[\\/]tma1-hook\.(sh|ps1)\b/.test(command);
}

function scriptPath({ dataDir }: ScriptSettings, os: typeof Deno.build.os): string {
  return join(dataDir, "hooks", os === "windows" ? "tma1-hook.ps1" : "tma1-hook.sh");
}

/** Going through `env` costs a process, so it is only for systems such as NixOS. */
function withShebang(script: string): string {
  return existsSync("/bin/bash") ? script : script.replace(/^.*/, "#!/usr/bin/env bash");
}
