import { parseArgs } from "node:util";
import { basename } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";
import type { Environment } from "../../shared/paths.ts";
import { shellQuote } from "../../shared/quote.ts";
import { type Flag, parseFlags } from "../command.ts";
import type { Invocation } from "./run_command.ts";

export const BUILD_FLAGS = {
  watch: { type: "boolean", help: "Follow a watcher or dev server, and record each rebuild" },
  debounce: { type: "string", value: "DUR", default: "2s", help: "How often waiting output is stored" },
  tag: { type: "string", value: "NAME", help: "What to call this build (default: the command's name)" },
  "filter-regex": { type: "string", value: "RE", help: "Store only the lines that match" },
  "filter-invert": { type: "boolean", help: "Store only the lines that do not match" },
  project: { type: "string", value: "NAME", help: "The project's name (default: the repository's)" },
  "no-color": { type: "boolean", help: "Do not ask the command for colours" },
} as const satisfies Record<string, Flag>;

/** The command writes to a pipe, where most tools would drop their colours. */
const COLOR_VARIABLES = { FORCE_COLOR: "1", CLICOLOR_FORCE: "1", CARGO_TERM_COLOR: "always", PY_COLORS: "1" };
const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export interface BuildOptions {
  invocation: Invocation;
  /** As it would be typed. */
  command: string;
  tag: string;
  projectName?: string;
  watch: boolean;
  debounceMs: number;
  keeps(line: string): boolean;
}

/** @throws {UserError} for a bad flag or a missing command. */
export function buildOptions(args: string[], inherited: Environment): BuildOptions {
  const { tokens } = parseArgs({ args, options: BUILD_FLAGS, strict: false, tokens: true });
  const end = tokens.find(({ kind }) => kind !== "option")?.index ?? args.length;
  const { values } = parseFlags(args.slice(0, end), BUILD_FLAGS);
  const words = args.slice(args[end] === "--" ? end + 1 : end);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [program, ...rest] = start < 0 ? [] : words.slice(start);
  if (!program) throw new UserError("Name the command to run, as in `tma1 build -- make test`.");

  const assigned = Object.fromEntries(words.slice(0, start).map((word) => ASSIGNMENT.exec(word)!.slice(1)));
  const plain = values["no-color"] || (assigned.NO_COLOR ?? inherited.NO_COLOR);
  const defaults = Object.entries({ PYTHONUNBUFFERED: "1", ...plain ? {} : COLOR_VARIABLES });
  const env = { ...Object.fromEntries(defaults.filter(([name]) => inherited[name] === undefined)), ...assigned };
  return {
    invocation: { program, args: rest, env },
    command: [program, ...rest].map(asTyped).join(" "),
    tag: values.tag || basename(program),
    projectName: values.project || undefined,
    watch: values.watch ?? false,
    debounceMs: parseDuration(values.debounce),
    keeps: lineFilter(values["filter-regex"], values["filter-invert"] ?? false),
  };
}

function asTyped(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : shellQuote(word);
}

function parseDuration(text: string): number {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h)/gy)];
  const ms = parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit!]!, 0);
  if (parts.map(([part]) => part).join("") === text && ms >= 1 && ms <= 24 * UNIT_MS.h!) return ms;
  throw new UserError(`--debounce must be a time from 1ms to 24h, such as 500ms or 2s, but it is "${text}".`);
}

function lineFilter(source: string | undefined, invert: boolean): (line: string) => boolean {
  if (source === undefined) {
    if (invert) throw new UserError("--filter-invert needs --filter-regex.");
    return () => true;
  }
  try {
    const pattern = source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source);
    return (line) => pattern.test(line) !== invert;
  } catch (error) {
    throw new UserError(`--filter-regex: ${messageOf(error)}`);
  }
}
