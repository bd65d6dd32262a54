import { resolvePath } from "../paths.ts";
import { PAGERS, programName, type Purpose, purposeOf, revertsEdits, writesBesides } from "./programs.ts";
import { type SimpleCommand, splitCommand } from "./split_command.ts";

/** A program whose passing or failing matters. */
export interface Step {
  /** Equal for the same program and arguments in the same folder, however it is wrapped, piped or redirected. */
  key: string;
  text: string;
  folder: string;
  purpose: Purpose;
  /** True if the line can exit 0 although this step failed, as in `npm test | tail`. */
  masked: boolean;
}

export interface ShellCommand {
  steps: Step[];
  /** The files that it prints. */
  reads: string[];
  mayWrite: boolean;
  /** True if something in it goes on after the line returns. */
  detaches: boolean;
  /** True if it sleeps, as a poll does, or only passes the time. */
  waits: boolean;
  /** True if the line can fail although its steps passed, as in `npm test | grep FAIL`. */
  failsForOthers: boolean;
  /** True if it takes edits away before its first step, as `git stash && npm test` does. */
  reverts: boolean;
}

const MAX_LENGTH = 8000;
const IDLE = /^(:|true|echo)$/;
const PREFIX =
  /^(?:\w+=\S*|[!{]|if|then|else|do|while|until|time|env|sudo|rtk(?: test| proxy)?|nice|nohup|exec|timeout(?: -\S+)* \S+|(?:npx|bunx|uvx)(?: -\S+)*|(?:pnpm(?: --filter \S+)?|yarn|bundle) exec|(?:uv|poetry|pipenv) run|\S*python[\d.]* -m|tma1 build(?:(?: \S+)*? --)?) /;

/** @param real gives the one name of a file or folder that has several. */
export function readCommand(line: string, cwd: string, real = (path: string): string => path): ShellCommand {
  const commands = splitCommand(line.slice(0, MAX_LENGTH)).flatMap(unwrapShell);
  const pipefail = line.includes("pipefail");
  const read: ShellCommand = {
    steps: [],
    reads: [],
    mayWrite: false,
    detaches: false,
    waits: commands.every(({ words: [program = ""], redirects }) => IDLE.test(program) && !redirects),
    failsForOthers: false,
    reverts: false,
  };
  let folder = real(resolvePath(cwd, "."));
  let masked = false;
  const isMasked = commands.map((command, index) => ({ command, index })).reverse().map(({ command, index }) => {
    const passesOn = command.then === "&&" || (command.then === "|" && pipefail);
    return masked ||= command.then === "&" || (index < commands.length - 1 && !passesOn);
  }).reverse();

  for (const [index, command] of commands.entries()) {
    const words = withoutPrefixes(command.words);
    const [program = "", ...args] = words;
    const purpose = program === "" ? "look" : purposeOf(words);
    if (program === "cd" && args[0] !== undefined) folder = real(resolvePath(folder, args[0]));
    if (purpose === "look" && PAGERS.has(programName(program)) && !command.redirects) {
      const operands = args.filter((arg) => !/^[-+]|^\d+$/.test(arg)).slice(program === "sed" ? 1 : 0);
      read.reads.push(...operands.map((path) => real(resolvePath(folder, path))));
    }
    if (purpose !== "look" && purpose !== "chore") {
      const text = words.join(" ");
      const key = `${folder}$ ${text.replace(/^(npm|pnpm|yarn) run /, "$1 ")}`;
      read.steps.push({ key, text, folder, purpose, masked: isMasked[index] ?? false });
    }
    read.mayWrite ||= command.redirects || purpose !== "look" || writesBesides(words);
    if (read.steps.length === 0) read.reverts = revertsEdits(words, read.reverts);
    read.detaches ||= command.then === "&";
    read.waits ||= program === "sleep";
    // After `make ||` or `make;`, an `exit` passes on what make did.
    read.failsForOthers = !/^(exit|echo|printf|true|})$/.test(program) && (purpose === "look" || purpose === "chore") &&
      (read.steps.every((step) => step.masked) || /^(e?grep|rg|diff|test|\[|ls|git)$/.test(program));
  }
  read.mayWrite ||= line.slice(0, MAX_LENGTH).matchAll(/\$\(([^()]*)\)/g).some(([, inner]) =>
    readCommand(inner!, cwd).mayWrite
  );
  // Beside a build or a test, other programs only set the scene.
  const checks = read.steps.filter((step) => step.purpose !== "run");
  return checks.length > 0 ? { ...read, steps: checks } : read;
}

/** `bash -lc "…"` runs what is inside it. */
export function unwrapShell(command: SimpleCommand): SimpleCommand[] {
  const [program = "", flag = "", script] = command.words;
  if (!/^(ba|z)?sh$/.test(programName(program)) || !/^-l?c$/.test(flag) || script === undefined) return [command];
  const inner = splitCommand(script);
  const last = inner.pop();
  return last ? [...inner, { ...last, then: command.then, redirects: last.redirects || command.redirects }] : [];
}

export function withoutPrefixes(words: string[]): string[] {
  let rest = words;
  for (;;) {
    const prefix = PREFIX.exec(`${rest.slice(0, 12).map((word) => word.replace(/\s/g, "_")).join(" ")} `)?.[0];
    if (prefix === undefined) return rest;
    rest = rest.slice(prefix.split(" ").length - 1);
  }
}
