import { parseArgs, type ParseArgsOptionDescriptor } from "node:util";
import { messageOf, UserError } from "../shared/errors.ts";

export interface Flag extends ParseArgsOptionDescriptor {
  help: string;
  /** What the help calls the flag's value. */
  value?: string;
}

/** The default export of each file in `commands/`. */
export interface Command {
  /** What follows the command's name, such as `[flags] <sql>`. */
  usage: string;
  description: string;
  flags: Record<string, Flag>;
  examples: string[];
  /** @returns the exit code; nothing means 0. */
  run(args: string[]): Promise<number | void>;
}

export type Parsed<Flags extends Record<string, Flag>> = ReturnType<
  typeof parseArgs<{ options: Flags; allowPositionals: true }>
>;

/** Thrown by `parseFlags` in place of a result, so that the command's help is printed. */
export class HelpRequested extends Error {}

/** @throws {UserError} for an unknown flag, a missing or second value, or more than `maxPositionals` other words. */
export function parseFlags<const Flags extends Record<string, Flag>>(
  args: string[],
  flags: Flags,
  maxPositionals = 0,
): Parsed<Flags> {
  let parsed;
  try {
    parsed = parseArgs({
      args,
      options: { ...flags, help: { type: "boolean", short: "h" } },
      allowPositionals: true,
      tokens: true,
    });
  } catch (error) {
    throw new UserError(`${messageOf(error).split(/\.\s/)[0]}. Add --help to see the flags.`);
  }
  if ("help" in parsed.values) throw new HelpRequested();
  const given = parsed.tokens.flatMap((token) =>
    token.kind === "option" && token.value !== undefined ? token.name : []
  );
  const repeated = given.find((name, at) => !flags[name]?.multiple && given.indexOf(name) < at);
  if (repeated) throw new UserError(`Give --${repeated} only once. Add --help to see the flags.`);
  const extra = parsed.positionals[maxPositionals];
  if (extra !== undefined) throw new UserError(`Unexpected argument "${extra}". Add --help to see the usage.`);
  return parsed as Parsed<Flags>;
}

/** @throws {UserError} if both flags are given. */
export function refuseBoth<Values>(values: Values, one: keyof Values & string, other: keyof Values & string): void {
  if (values[one] !== undefined && values[other] !== undefined) {
    throw new UserError(`Choose one of --${one} and --${other}.`);
  }
}
