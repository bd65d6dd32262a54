import type { Tma1 } from "./server.ts";

/** Writes a Claude Code session's transcript, a line at a time. */
export class ClaudeTranscript {
  readonly sessionId: string;
  readonly cwd: string;
  #lines = 0;
  #ts: number;

  constructor(private readonly tma1: Tma1, { sessionId = crypto.randomUUID() as string, cwd = "", daysAgo = 0 } = {}) {
    this.sessionId = sessionId;
    this.cwd = cwd || tma1.home;
    this.#ts = Date.now() - 60_000 - daysAgo * 86_400_000;
  }

  /** What follows happens now. */
  resumed() {
    this.#ts = Date.now() - 30_000;
    return this;
  }

  prompt(content: string) {
    return this.#line("user", { content });
  }

  answer(text: string) {
    return this.#line("assistant", { content: [{ type: "text", text }] });
  }

  tool(name: string, input: object, output: string, { failed = false, id = `toolu_${crypto.randomUUID()}` } = {}) {
    this.#line("assistant", { content: [{ type: "tool_use", id, name, input }] });
    return this.#line("user", {
      content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }],
    });
  }

  #line(type: string, message: object) {
    const { sessionId, cwd } = this;
    const timestamp = new Date(this.#ts + this.#lines++).toISOString();
    const line = { type, uuid: crypto.randomUUID(), sessionId, cwd, timestamp, message: { role: type, ...message } };
    this.tma1.write(`.claude/projects/p/${sessionId}.jsonl`, `${JSON.stringify(line)}\n`, { append: true });
    return this;
  }
}
