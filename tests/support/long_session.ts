import type { Tma1 } from "./server.ts";
import { claudePath, jsonLines } from "./transcript_lines.ts";

const MESSAGES_PER_TURN = 20;
const CODE = Array.from({ length: 12 }, (_, line) => `const value${line} = compute(${line});`).join("\n");

/** Writes a Claude Code session that ended an hour ago. Turn `n` asks "Step n", and its tools are `toolu_n_0` and on. */
export function writeLongSession(tma1: Tma1, messages: number) {
  const sessionId = crypto.randomUUID();
  const lines: object[] = [];
  const start = Date.now() - 3_600_000 - messages * 1000;
  const add = (type: string, message: object) => {
    const timestamp = new Date(start + lines.length * 1000).toISOString();
    lines.push({
      type,
      uuid: crypto.randomUUID(),
      sessionId,
      cwd: "/shop",
      timestamp,
      message: { role: type, ...message },
    });
  };
  const say = (block: object) => {
    const usage = { input_tokens: 9, cache_read_input_tokens: 20_000 + lines.length % 800 * 200, output_tokens: 90 };
    add("assistant", { id: `msg_${sessionId}_${lines.length}`, model: "claude-sonnet-4-6", content: [block], usage });
  };
  for (let turn = 0; turn < messages / MESSAGES_PER_TURN; turn++) {
    add("user", { content: `Step ${turn}: tidy up \`src/part${turn}.ts\`` });
    for (const thinking of ["Read it first.", "Then test it."]) {
      say({ type: "thinking", thinking: `${thinking} `.repeat(30) });
    }
    const file_path = `/shop/src/part${turn}.ts`;
    const edit = { file_path, old_string: CODE, new_string: CODE.replace("compute(4)", "cached(4)") };
    const uses = [["Read", { file_path }], ["Edit", edit], ["Bash", { command: "npm test" }], ["Grep", {
      pattern: "compute",
    }]];
    [...uses, ...uses].forEach(([name, input], at) => {
      const id = `toolu_${turn}_${at}`;
      say({ type: "tool_use", id, name, input });
      add("user", { content: [{ type: "tool_result", tool_use_id: id, content: `${CODE}\n`.repeat(5) }] });
    });
    say({ type: "text", text: `## Done with ${turn}\n\n- It is **tidy**\n- Tests pass\n\n\`\`\`ts\n${CODE}\n\`\`\`` });
  }
  tma1.write(claudePath(sessionId), jsonLines(...lines));
  return sessionId;
}
