/** Runs a program with this process's output. @throws if it fails. */
export async function runProgram([program, ...args]: [string, ...string[]], cwd?: string): Promise<void> {
  const { code } = await new Deno.Command(program, { args, cwd }).spawn().status;
  if (code !== 0) throw new Error(`${program} ${args[0]} failed with exit code ${code}`);
}
