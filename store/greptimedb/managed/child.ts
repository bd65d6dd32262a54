const STOP_MS = 15_000;
const KEPT_CHARS = 2000;

/**
 * Becomes the program, and leaves behind a watcher that ends it if our end of its input closes with nothing said.
 * The system closes that however tma1 ends. On Windows, Deno's children die with it by themselves.
 */
const WATCHED = 'exec 3<&0; (read -r _ <&3 || kill $$) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

/** A process that does not outlive this one. */
export class Child {
  /** Resolves, once it has ended, to how it did and the last that it printed. */
  readonly ended: Promise<string>;
  readonly #process: Deno.ChildProcess;
  #running = true;

  constructor(command: readonly string[], cwd: string) {
    const posix = Deno.build.os !== "windows";
    const [program, ...args] = posix ? ["/bin/sh", "-c", WATCHED, "sh", ...command] : command;
    // Detached, so that Ctrl-C does not stop it before tma1 has stored what it holds.
    const options = { args, cwd, detached: posix, stdin: "piped", stdout: "null", stderr: "piped" } as const;
    this.#process = new Deno.Command(program!, options).spawn();
    this.ended = this.#watch();
  }

  /** Asks it to stop, and kills it if it does not. */
  async stop(): Promise<void> {
    this.#signal("SIGTERM");
    const timer = setTimeout(() => this.#signal("SIGKILL"), STOP_MS);
    await this.ended.finally(() => clearTimeout(timer));
  }

  #signal(signal: Deno.Signal): void {
    if (this.#running) this.#process.kill(signal);
  }

  async #watch(): Promise<string> {
    const printed = lastOf(this.#process.stderr);
    const { code, signal } = await this.#process.status;
    this.#running = false;
    // A line tells the watcher that there is nothing left to end.
    const input = this.#process.stdin.getWriter();
    await input.write(new Uint8Array([0x0a])).then(() => input.close()).catch(() => {});
    return [signal ?? `exit code ${code}`, await printed].filter(Boolean).join(": ");
  }
}

async function lastOf(output: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  let kept = "";
  for await (const text of output.pipeThrough(new TextDecoderStream())) kept = (kept + text).slice(-KEPT_CHARS);
  return kept.trim();
}
