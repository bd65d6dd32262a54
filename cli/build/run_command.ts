import { messageOf } from "../../shared/errors.ts";
import { forwardSignals } from "./forward_signals.ts";
import type { Stream } from "./step.ts";

/** How long to wait for more output once the command has exited. A daemon that it left may hold the pipes for ever. */
const LINGER_MS = 1_000;

export interface Invocation {
  program: string;
  args: string[];
  /** Added to our own environment. */
  env: Record<string, string>;
}

/**
 * Runs a command with our stdin, passing its output on unchanged and showing it to `observe`.
 *
 * @returns its exit code as a shell would give it.
 */
export async function runCommand(
  { program, args, env }: Invocation,
  observe: (stream: Stream, chunk: Uint8Array) => void,
): Promise<number> {
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, { args, env, stdin: "inherit", stdout: "piped", stderr: "piped" }).spawn();
  } catch (error) {
    const missing = error instanceof Deno.errors.NotFound;
    const complaint = `tma1 build: ${missing ? `${program}: command not found` : messageOf(error)}`;
    console.error("%s", complaint);
    observe("stderr", new TextEncoder().encode(complaint));
    return missing ? 127 : 126;
  }
  using _signals = forwardSignals(child);
  const streams = ["stdout", "stderr"] as const;
  await Promise.all(streams.map((stream) => relay(child, stream, (chunk) => observe(stream, chunk))));
  return (await child.status).code;
}

async function relay(child: Deno.ChildProcess, stream: Stream, observe: (chunk: Uint8Array) => void): Promise<void> {
  const reader = child[stream].getReader();
  let writing = false;
  let lingering: ReturnType<typeof setInterval> | undefined;
  let done = false;
  child.status.then(() => {
    // Time spent waiting for a slow reader of our own output does not count.
    let ticks = 10;
    if (!done) lingering = setInterval(() => writing || --ticks > 0 || reader.cancel(), LINGER_MS / ticks);
  });
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      writing = true;
      for (let sent = 0; sent < read.value.length;) sent += await Deno[stream].write(read.value.subarray(sent));
      writing = false;
      observe(read.value);
    }
  } catch {
    // Our reader has gone. Closing the pipe tells the command so, as it would have learned without us.
    await reader.cancel();
  } finally {
    done = true;
    clearInterval(lingering);
  }
}
