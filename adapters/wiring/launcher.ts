import { fileURLToPath } from "node:url";
import { shellQuote } from "../../shared/quote.ts";
import { launcherPath } from "../../shared/self_command.ts";
import type { Settings } from "../../shared/settings.ts";
import { ownFileEdit } from "./own_file_edit.ts";
import type { FileEdit } from "./wiring.ts";

const NOTE = "Starts tma1 for the agents and the service. `tma1 install` rewrites this file.";

/** The script that `selfCommand` names. It hands over to this very installation, with this data folder. */
export function launcherEdit(settings: Pick<Settings, "dataDir">, os = Deno.build.os): FileEdit {
  const script = (os === "windows" ? batchScript : shellScript)(settings.dataDir, program());
  return { ...ownFileEdit("launcher", launcherPath(settings, os), script), mode: 0o700 };
}

function program(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  return [Deno.execPath(), "run", "-A", fileURLToPath(new URL("../../main.ts", import.meta.url))];
}

function shellScript(dataDir: string, command: string[]): string {
  return [
    "#!/bin/sh",
    `# ${NOTE}`,
    `export TMA1_DATA_DIR=${shellQuote(dataDir)}`,
    `exec ${command.map(shellQuote).join(" ")} "$@"\n`,
  ].join("\n");
}

function batchScript(dataDir: string, command: string[]): string {
  const quote = (word: string): string => `"${word.replaceAll("%", "%%")}"`;
  return [
    "@echo off",
    `rem ${NOTE}`,
    // The lines below are UTF-8, which cmd would read in the console's code page.
    "chcp 65001 >nul <nul",
    `set ${quote(`TMA1_DATA_DIR=${dataDir}`)}`,
    `${command.map(quote).join(" ")} %*\r\n`,
  ].join("\r\n");
}
