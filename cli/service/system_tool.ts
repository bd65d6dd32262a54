import { messageOf, UserError } from "../../shared/errors.ts";

/** @throws {UserError} with the tool's own words. */
export async function runTool(tool: string, ...args: string[]): Promise<void> {
  let reason;
  try {
    const { success, code, stderr } = await new Deno.Command(tool, { args, stdin: "null" }).output();
    if (success) return;
    reason = new TextDecoder().decode(stderr).trim() || `exit code ${code}`;
  } catch (error) {
    reason = messageOf(error);
  }
  throw new UserError(`\`${[tool, ...args].join(" ")}\` failed: ${reason}`);
}

export function toolSucceeds(tool: string, ...args: string[]): Promise<boolean> {
  return runTool(tool, ...args).then(() => true, () => false);
}
