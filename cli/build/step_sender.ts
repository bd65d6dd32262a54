import { directServerUrl } from "../../shared/direct_server_url.ts";
import type { BuildOptions } from "./build_options.ts";
import type { Step } from "./step.ts";

const MAX_WAITING = 1_000;
const MAX_PER_CALL = 100;
const RETRY_MS = 2_000;
const CALL_TIMEOUT_MS = 5_000;
/** The longest that a server which does not answer can delay the exit. */
const CLOSE_TIMEOUT_MS = 500;

type Stamped = Step & { ts: number; position: number };
type Call = (steps: Stamped[]) => Promise<unknown>;

/** Sends a run's steps in order, in the background. Nothing that happens to the server reaches the command. */
export class StepSender {
  readonly #waiting: Stamped[] = [];
  #position = 0;
  #unsent: Stamped[] = [];
  #call?: Promise<Call>;
  #sending?: Promise<void>;
  #retry?: ReturnType<typeof setTimeout>;
  #onAnswer?: () => void;

  constructor(private readonly options: BuildOptions, private readonly cwd: string) {}

  add(step: Step): void {
    if (this.#waiting.push({ ...step, ts: Date.now(), position: this.#position++ }) > MAX_WAITING) {
      // Plain output gives way to errors and results.
      const plain = this.#waiting.findIndex(({ eventType, severity }) =>
        eventType === "output" && severity !== "error"
      );
      this.#waiting.splice(Math.max(plain, 0), 1);
    }
    if (this.#retry === undefined) this.#start();
  }

  /** @returns whether the server has taken the last step. */
  async close(): Promise<boolean> {
    clearTimeout(this.#retry);
    this.#start();
    await this.#call?.catch(() => {});
    const silence = Promise.withResolvers<void>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    this.#onAnswer = (): void => {
      clearTimeout(timer);
      timer = setTimeout(silence.resolve, CLOSE_TIMEOUT_MS);
    };
    this.#onAnswer();
    await Promise.race([this.#sending, silence.promise]);
    return this.#unsent.length + this.#waiting.length === 0;
  }

  #start(): void {
    this.#retry = undefined;
    this.#sending ??= this.#drain();
  }

  async #drain(): Promise<void> {
    try {
      const call = await (this.#call ??= this.#connect());
      while (this.#unsent.length + this.#waiting.length > 0) {
        // At the end everything goes in one call, which a busy server will read even after we have gone.
        this.#unsent.push(...this.#waiting.splice(0, this.#onAnswer ? Infinity : MAX_PER_CALL - this.#unsent.length));
        await call(this.#unsent);
        this.#unsent = [];
        this.#onAnswer?.();
      }
    } catch {
      this.#retry = setTimeout(() => this.#start(), RETRY_MS);
    }
    this.#sending = undefined;
  }

  /** The client is loaded while the command is already running. */
  async #connect(): Promise<Call> {
    const [{ clientOf }, { BuildService }, project] = await Promise.all([
      import("../../proto/client.ts"),
      import("../../proto/gen/tma1/v1/build_pb.ts"),
      import("../../shared/project/mod.ts").then(({ resolveProject }) => resolveProject(this.cwd)),
    ]);
    const client = clientOf(BuildService, directServerUrl());
    const { tag, command, projectName = project.name } = this.options;
    const run = {
      projectKey: project.key,
      projectRoot: project.root,
      projectName,
      runId: crypto.randomUUID(),
      tag,
      command,
    };
    return (steps) => client.recordBuild({ ...run, steps }, { timeoutMs: CALL_TIMEOUT_MS });
  }
}
