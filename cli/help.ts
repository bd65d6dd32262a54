import type { Command } from "./command.ts";
import { COMMANDS } from "./registry.ts";

export function generalHelp(): string {
  const commands = Object.entries(COMMANDS).map(([name, { summary }]): Row => [name, summary]);
  return [
    "tma1: local-first observability for coding agents",
    "Usage: tma1 [command] [flags]",
    `Commands:\n${columns([...commands, ["help", "Explain a command"], ["version", "Print the version"]])}`,
    "With no command, tma1 serves. `tma1 help <command>` shows flags and examples.",
  ].join("\n\n");
}

export function commandHelp(name: string, command: Command): string {
  const flags = Object.entries(command.flags).map(([long, flag]): Row => [
    `${flag.short ? `-${flag.short}, ` : "    "}--${long}${flag.value ? ` ${flag.value}` : ""}`,
    typeof flag.default === "string" ? `${flag.help} (default: ${flag.default})` : flag.help,
  ]);
  return [
    `Usage: tma1 ${name} ${command.usage}`.trimEnd(),
    command.description,
    `Flags:\n${columns([...flags, ["-h, --help", "Show this help"]])}`,
    `Examples:\n${command.examples.map((example) => `  ${example}`).join("\n")}`,
  ].join("\n\n");
}

type Row = [term: string, meaning: string];

function columns(rows: Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join("\n");
}
