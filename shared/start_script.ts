import { shellQuote } from "./quote.ts";

export interface StartScript {
  /** A comment for whoever opens the file. */
  note: string;
  variables: Record<string, string>;
  command: string[];
}

/** A shell script or, for Windows, a batch file that runs a command with the arguments it was given. */
export function startScript({ note, variables, command }: StartScript, os = Deno.build.os): string {
  const entries = Object.entries(variables);
  if (os !== "windows") {
    const exports = entries.map(([name, value]) => `export ${name}=${shellQuote(value)}`);
    return ["#!/bin/sh", `# ${note}`, ...exports, `exec ${command.map(shellQuote).join(" ")} "$@"\n`].join("\n");
  }
  return [
    "@echo off",
    `rem ${note}`,
    // The lines below are UTF-8, which cmd would read in the console's code page. chcp would swallow standard input.
    "chcp 65001 >nul <nul",
    ...entries.map(([name, value]) => `set ${batchQuote(`${name}=${value}`)}`),
    `${command.map(batchQuote).join(" ")} %*\r\n`,
  ].join("\r\n");
}

function batchQuote(word: string): string {
  return `"${word.replaceAll("%", "%%")}"`;
}
