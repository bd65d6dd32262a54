import assert from "node:assert/strict";
import { Tma1 } from "../support/server.ts";
import { claudeAnswer, jsonLines } from "../support/transcript_lines.ts";

Deno.test("a Claude Code subagent's type is known from its files alone", async () => {
  await using tma1 = new Tma1();
  const metas = { scout: '{"agentType": "Explore"}', damaged: '{"agentT', older: undefined };
  for (const [agentId, meta] of Object.entries(metas)) {
    const stem = `.claude/projects/-shop/one/subagents/agent-${agentId}`;
    tma1.write(`${stem}.jsonl`, jsonLines(claudeAnswer(agentId, 10)));
    if (meta) tma1.write(`${stem}.meta.json`, meta);
  }
  const { rows } = JSON.parse((await tma1.run(["usage", "--by", "subagent", "--json"])).stdout);
  assert.deepEqual(
    Object.fromEntries(rows.map(({ agent_id, agent_type }) => [agent_id, agent_type])),
    { scout: "Explore", damaged: null, older: null },
  );
});
