import assert from "node:assert/strict";
import { join } from "node:path";
import type { Tma1 } from "../../support/server.ts";
import { claudeAnswer, claudePath, jsonLines } from "../../support/transcript_lines.ts";

/** Claude Code at work: it runs the real hook script, which must never fail it, and writes its transcript. */
export class Agent {
  /** The model calls that it has made. */
  calls = 0;

  constructor(private readonly tma1: Tma1, readonly sessionId: string = crypto.randomUUID()) {}

  /** @returns what the script printed. */
  async hook(event: string, fields: object = {}) {
    const script = new Deno.Command(join(this.tma1.dataDir, "hooks", "tma1-hook.sh"), {
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.timeout(30_000),
    }).spawn();
    const payload = { session_id: this.sessionId, hook_event_name: event, cwd: this.tma1.home, ...fields };
    await new Blob([JSON.stringify(payload)]).stream().pipeTo(script.stdin);
    const { code, stdout, stderr } = await script.output();
    assert.deepEqual({ code, stderr: stderr.length }, { code: 0, stderr: 0 });
    const printed = new TextDecoder().decode(stdout);
    if (printed) assert.notEqual(JSON.parse(printed).decision, "block");
    return printed;
  }

  /** A model call and a tool call. */
  async step(at = new Date()) {
    const id = `${this.sessionId}_${this.calls++}`;
    const line = claudeAnswer(`msg_${id}`, 10, 1, { timestamp: at.toISOString() });
    this.tma1.write(claudePath(this.sessionId), jsonLines(line), { append: true });
    const call = { tool_name: "Grep", tool_input: { pattern: id }, tool_use_id: `toolu_${id}` };
    await this.hook("PreToolUse", call);
    await this.hook("PostToolUse", { ...call, tool_response: {} });
  }
}
