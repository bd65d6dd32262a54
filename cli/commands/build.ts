import { BUILD_FLAGS, buildOptions } from "../build/build_options.ts";
import { BuildRecorder } from "../build/build_recorder.ts";
import { runCommand } from "../build/run_command.ts";
import { StepSender } from "../build/step_sender.ts";
import type { Command } from "../command.ts";

export default {
  usage: "[flags] [--] [NAME=VALUE ...] <command> [arguments]",
  description: "Runs a command as usual, and records its output, errors and results for the agents in this project.\n" +
    "The exit code is the command's. With the server down, the command still runs.",
  flags: BUILD_FLAGS,
  examples: [
    "tma1 build --tag test -- make test",
    "tma1 build --watch -- npx tsc --watch",
    "tma1 build --watch --tag dev -- PORT=3000 npm run dev",
  ],

  async run(args: string[]): Promise<number> {
    const options = buildOptions(args, Deno.env.toObject());
    const cwd = Deno.cwd();
    const sender = new StepSender(options, cwd);
    const recorder = new BuildRecorder({ ...options, cwd }, (step) => sender.add(step));
    const exitCode = await runCommand(options.invocation, (stream, chunk) => recorder.push(stream, chunk));
    recorder.finish(exitCode);
    if (!await sender.close() && Deno.stderr.isTerminal()) {
      console.error("tma1 build: the server did not answer, so this result may not be recorded.");
    }
    return exitCode;
  },
} satisfies Command;
