import { ScratchFolder } from "./scratch_folder.ts";
import { eventually, Tma1 } from "./server.ts";

/** A running server, a repository called `shop`, and Claude Code's hooks for a session in it. */
export class ShopSession {
  readonly scratch = new ScratchFolder();
  readonly root = this.scratch.path("shop");
  readonly tma1 = new Tma1();

  static async start(files: Record<string, string>) {
    const session = new ShopSession();
    session.write(files);
    session.scratch.repository("shop");
    await session.tma1.start();
    return session;
  }

  write(files: Record<string, string>) {
    this.scratch.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`shop/${name}`, text])));
  }

  /** @returns what the agent is told. */
  async hook(event: string, fields: object = {}) {
    const reply = await this.tma1.hook({ session_id: "session-1", hook_event_name: event, cwd: this.root, ...fields });
    return String(reply && JSON.parse(reply).hookSpecificOutput.additionalContext);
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
