import { isUserError } from "../shared/errors.ts";
import { VERSION } from "../shared/version.ts";
import { HelpRequested } from "./command.ts";
import { commandHelp, generalHelp } from "./help.ts";
import { COMMANDS } from "./registry.ts";

/** @returns the exit code: 0 for success, 1 for a failure or a bad flag, 2 for an unknown command. */
export async function runCli([name = "serve", ...args]: string[]): Promise<number> {
  if (["version", "-v", "--version"].includes(name)) return print(`tma1-server ${VERSION}`);
  if (["help", "-h", "--help"].includes(name)) {
    const [topic] = args;
    const general = topic === undefined || ["help", "version", "-h", "--help"].includes(topic);
    return general ? print(generalHelp()) : await runCli([topic, "--help"]);
  }

  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) {
    console.error("%s", `tma1: there is no command "${name}". \`tma1 help\` lists them.`);
    return 2;
  }

  const { default: command } = await entry.load();
  try {
    return await command.run(args) ?? 0;
  } catch (error) {
    if (error instanceof HelpRequested) return print(commandHelp(name, command));
    if (!isUserError(error)) throw error;
    console.error("%s", `tma1 ${name}: ${error.message}`);
    return 1;
  }
}

function print(text: string): number {
  console.log(text);
  return 0;
}
