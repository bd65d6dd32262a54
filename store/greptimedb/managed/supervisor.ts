import { once } from "node:events";
import { messageOf, UserError } from "../../../shared/errors.ts";
import { log } from "../../../shared/log.ts";
import { pause } from "../../../shared/waiting.ts";
import { Child } from "./child.ts";

const PACE = {
  /** Replaying a long write-ahead log takes a while. */
  startMs: 300_000,
  startProbeMs: 100,
  probeMs: 10_000,
  /** So many probes in a row must fail before a server counts as hung. */
  failedProbes: 6,
  firstBackOffMs: 500,
  /** A server that ran for this long is restarted promptly again. */
  maxBackOffMs: 60_000,
};

/** Keeps GreptimeDB running. */
export class Supervisor {
  readonly #stopping = new AbortController();
  #supervising?: Promise<void>;

  /** @param probe rejects unless the server is healthy. */
  constructor(
    private readonly command: readonly string[],
    private readonly home: string,
    private readonly probe: () => Promise<void>,
    private readonly pace = PACE,
  ) {}

  /** Resolves once it is healthy. @throws {UserError} with its last words if it never is. */
  start(): Promise<void> {
    const started = Promise.withResolvers<void>();
    this.#supervising = this.#supervise(started);
    return started.promise;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#supervising;
  }

  async #supervise(started: PromiseWithResolvers<void>): Promise<void> {
    const { signal } = this.#stopping;
    const { firstBackOffMs, maxBackOffMs } = this.pace;
    let wasHealthy = false;
    for (let backOffMs = firstBackOffMs; !signal.aborted; backOffMs = Math.min(2 * backOffMs, maxBackOffMs)) {
      const startedAt = performance.now();
      const cause = await this.#runOnce(() => {
        wasHealthy = true;
        started.resolve();
      }).catch(messageOf);
      if (!wasHealthy) {
        return started.reject(new UserError(`GreptimeDB did not start (${cause}). Its logs are in ${this.home}.`));
      }
      if (signal.aborted) return;
      if (performance.now() - startedAt > maxBackOffMs) backOffMs = firstBackOffMs;
      log("warn", "GreptimeDB stopped, and will be started again", { cause, in_ms: backOffMs });
      await pause(backOffMs, signal);
    }
  }

  /** @returns why it ended. */
  async #runOnce(onHealthy: () => void): Promise<string> {
    const child = new Child(this.command, this.home);
    const exited = new AbortController();
    child.ended.then(() => exited.abort());
    const over = AbortSignal.any([exited.signal, this.#stopping.signal]);
    const hung = await Promise.race([this.#watch(over, onHealthy), once(over, "abort").then(() => undefined)]);
    await child.stop();
    return hung ?? await child.ended;
  }

  /** @returns the last probe's failure, if it comes to the server counting as hung. */
  async #watch(over: AbortSignal, onHealthy: () => void): Promise<string | undefined> {
    const { startMs, startProbeMs, probeMs, failedProbes } = this.pace;
    const deadline = performance.now() + startMs;
    for (let up = false, failed = 0; !over.aborted; await pause(up ? probeMs : startProbeMs, over)) {
      try {
        await this.probe();
        [up, failed] = [true, 0];
        onHealthy();
      } catch (error) {
        if (up ? ++failed >= failedProbes : performance.now() > deadline) return messageOf(error);
      }
    }
  }
}
