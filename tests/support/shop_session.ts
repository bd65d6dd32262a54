import { ScratchFolder } from "./scratch_folder.ts";
import { eventually, Tma1 } from "./server.ts";

interface ToolOptions {
  error?: string;
  tool_response?: object;
  work?(): void;
  session_id?: string;
}

/** A running server, a repository called `shop`, and Claude Code's hooks for a session in it. */
export class ShopSession {
  readonly scratch = new ScratchFolder();
  readonly root = this.scratch.path("shop");
  /** Everything that the agent has been told. */
  readonly heard: string[] = [];
  #calls = 0;

  constructor(readonly tma1: Tma1, files: Record<string, string>, readonly id = "session-1") {
    this.write(files);
    this.scratch.repository("shop");
  }

  static async start(files: Record<string, string>, env: Record<string, string> = {}) {
    const session = new ShopSession(new Tma1(env), files);
    await session.tma1.start();
    return session;
  }

  write(files: Record<string, string>) {
    this.scratch.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`shop/${name}`, text])));
  }

  /** @returns what the agent is told. */
  async hook(event: string, fields: object = {}) {
    const reply = await this.tma1.hook({ session_id: this.id, hook_event_name: event, cwd: this.root, ...fields });
    const { hookSpecificOutput, reason = "" } = JSON.parse(reply || "{}");
    const told = String(hookSpecificOutput?.additionalContext ?? reason);
    if (told) this.heard.push(told);
    return told;
  }

  /** One tool call, which fails if it has an `error`. `work` is what it does while it runs. */
  async tool(name: string, input: object, { error, work, ...fields }: ToolOptions = {}) {
    const call = { tool_name: name, tool_input: input, tool_use_id: `${this.id}-call-${this.#calls++}`, ...fields };
    await this.hook("PreToolUse", call);
    work?.();
    return error === undefined
      ? await this.hook("PostToolUse", { tool_response: { stdout: "" }, ...call })
      : await this.hook("PostToolUseFailure", { ...call, error });
  }

  read(file: string, options?: ToolOptions) {
    return this.tool("Read", { file_path: `${this.root}/${file}` }, options);
  }

  edit(file: string, text: string, options?: ToolOptions) {
    const input = { file_path: `${this.root}/${file}`, content: text };
    return this.tool("Write", input, { ...options, work: () => this.write({ [file]: text }) });
  }

  /** Prompts until the agent is told something that matches. */
  told(pattern: RegExp) {
    return eventually(async () => {
      const context = await this.hook("UserPromptSubmit", { prompt: "Go on" });
      return pattern.test(context) && context;
    }, `a context that matches ${pattern}`) as Promise<string>;
  }

  /** Waits for a query to give at least `count` rows. */
  async rows(sql: string, count = 1) {
    await eventually(async () => (await this.tma1.query(sql)).length >= count, `${count} rows of ${sql}`);
    return await this.tma1.query(sql);
  }

  async [Symbol.asyncDispose]() {
    await this.tma1[Symbol.asyncDispose]();
    this.scratch[Symbol.dispose]();
  }
}
