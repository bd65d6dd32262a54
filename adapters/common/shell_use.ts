import { basename, isAbsolute, resolve } from "node:path";
import { parse } from "shell-quote";
import type { ToolEvent } from "../../perception/events.ts";

type ShellUse = Pick<ToolEvent, "action" | "paths" | "command" | "cwd">;

/** A longer command is a script, not a look at some files. */
const MAX_LOOK_LENGTH = 2000;
/** The programs that print files, each with its options that take a value. */
const PRINTERS = new Map([
  ["cat", /^$/],
  ["head", /^-[nc]$/],
  ["tail", /^-[nc]$/],
  ["nl", /^-[bdfhilnsvw]$/],
]);
const SEARCHERS = new Set(["rg", "grep", "ls", "wc"]);
const FILLERS = new Set(["echo", "printf", "pwd", "true"]);
const SEPARATORS = new Set(["&&", "||", ";", "|"]);
const PRINT_LINES = /^(?:[\d$]+(?:,\+?[\d$]+)?p;? ?)+$/;

/**
 * What a shell command does. One that only prints files is a `read` of them, one that only searches is a `search`,
 * and a patch on standard input is an `edit`. Anything that may do more is `shell`.
 */
export function shellUse(command: string, cwd: string | undefined): ShellUse {
  const patched = /^(?:cd (\S+) && )?apply_patch\s/.exec(command);
  if (patched) {
    return { action: "edit", paths: patchedPaths(command, absolute(patched[1] ?? ".", cwd)), command, cwd };
  }
  return {
    ...(command.length > MAX_LOOK_LENGTH ? undefined : look(command, cwd)) ?? { action: "shell" },
    command,
    cwd,
  };
}

/** The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes. */
export function patchedPaths(patch: string, cwd: string | undefined): string[] {
  const named = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return [...new Set(named.flatMap(([, path]) => [absolute(path!.trim(), cwd)]).filter((path) => path !== undefined))];
}

/** Undefined for a relative path in an unknown folder. */
export function absolute(path: string, cwd: string | undefined): string | undefined {
  if (isAbsolute(path)) return resolve(path);
  return cwd && !path.startsWith("~") ? resolve(cwd, path) : undefined;
}

function look(command: string, cwd: string | undefined): ShellUse | undefined {
  const files: (string | undefined)[] = [];
  let searched = false;
  for (const [path = "", ...words] of steps(command) ?? []) {
    const program = basename(path);
    if (program === "cd") cwd = absolute(words[0] ?? "~", cwd);
    else if (SEARCHERS.has(program)) searched = true;
    else if (!FILLERS.has(program)) {
      const printed = printedFiles(program, words);
      if (!printed) return undefined;
      files.push(...printed.map((file) => /[$*?]/.test(file) ? undefined : absolute(file, cwd)));
    }
  }
  if (files.length > 0) return { action: "read", paths: [...new Set(files)].filter((file) => file !== undefined) };
  return searched ? { action: "search" } : undefined;
}

/** The words of each simple command, or undefined if there is a redirection, a subshell or the like. */
function steps(command: string): string[][] | undefined {
  if (/`|\$[({]/.test(command)) return undefined;
  const found: string[][] = [];
  for (const line of command.replaceAll(/ 2>(?:&1|\s*\/dev\/null)/g, "").split("\n")) {
    found.push([]);
    for (const token of parse(line, (name: string) => `$${name}`)) {
      if (typeof token === "string") found.at(-1)!.push(token);
      else if ("pattern" in token) found.at(-1)!.push(token.pattern);
      else if ("comment" in token) break;
      else if (SEPARATORS.has(token.op)) found.push([]);
      else return undefined;
    }
  }
  return found.filter((words) => words.length > 0);
}

function printedFiles(program: string, words: string[]): string[] | undefined {
  if (program === "sed") {
    const [quiet, script = "", ...files] = words;
    return quiet === "-n" && PRINT_LINES.test(script) && !files.some(isOption) ? files : undefined;
  }
  const takesValue = PRINTERS.get(program);
  return takesValue && words.filter((word, index) => !isOption(word) && !takesValue.test(words[index - 1] ?? "-"));
}

function isOption(word: string): boolean {
  return word.startsWith("-");
}
