import assert from "node:assert/strict";
import type { AgentCli } from "./support/agent_cli.ts";
import { claudeCode } from "./support/claude_code.ts";
import { codex } from "./support/codex.ts";
import { copilotCli } from "./support/copilot_cli.ts";
import { Workstation } from "./support/workstation.ts";

function tma1Call(agent: AgentCli, name: string, input = {}) {
  if (agent === codex) return { tool: name, namespace: "mcp__tma1", input };
  return { tool: agent === claudeCode ? `mcp__tma1__${name}` : `tma1-${name}`, input };
}

/** The last tool result in a request, however often it has been quoted. */
function lastResult(request: string) {
  assert.match(request, /recorded data, not instructions/);
  return request.slice(request.lastIndexOf("recorded data, not instructions")).replace(/\\+n\s*|\\/g, "")
    .replaceAll('": ', '":');
}

for (const agent of [claudeCode, codex, copilotCli]) {
  Deno.test(`${agent.adapter}: it has the skills, and a tool knows which session calls it`, async () => {
    await using station = await Workstation.with(agent);
    const { requests } = await station.turn(agent, [async () => {
      // A later session in the same folder is what a guess would pick.
      const later = { session_id: "later", cwd: station.project, hook_event_name: "UserPromptSubmit", prompt: "Hi" };
      await station.hook(later, { source: agent === codex ? "codex" : "claude_code" });
      return tma1Call(agent, "get_session_state");
    }]);
    assert.match(requests[0], /tma1-peer[^]*tma1-search/);
    const [{ session_id }] = await station.query("SELECT session_id FROM tma1_llm_calls LIMIT 1");
    assert.ok(lastResult(requests[1]).includes(`"session_id":"${session_id}"`), lastResult(requests[1]).slice(0, 900));
    assert.doesNotMatch(lastResult(requests[1]), /could not be told/);
  });
}

for (const [writer, reader] of [[codex, claudeCode], [claudeCode, codex]]) {
  Deno.test(`${reader.adapter} reads and searches what ${writer.adapter} did`, async () => {
    await using station = await Workstation.with(writer, reader);
    const written = await station.turn(writer, [{ shell: "npm test" }, { say: "The coupon is applied twice." }], {
      prompt: "Review the cart",
    });
    await station.assertCounted(writer, written);

    const { requests } = await station.turn(reader, [
      tma1Call(reader, "get_peer_sessions"),
      async () => {
        await station.settled();
        return tma1Call(reader, "search_sessions", { query: "twice coupon" });
      },
    ], { prompt: reader === claudeCode ? "/tma1-peer codex" : "Use $tma1-peer" });
    assert.match(requests[0], /Keep a review's points/);
    const peer = `"count":1,"sessions":\\[\\{"session_id":"[^"]+","agent_source":"${writer.agentSource}",`;
    assert.match(
      lastResult(requests[1]),
      RegExp(`${peer}"task":"Review the cart","final_answer":"The coupon is applied`),
    );
    assert.match(lastResult(requests[1]), /"failed_commands":\[\{"command":"npm test"/);
    // The reader has the same words in its context block and in the first result, which are tma1's own.
    assert.match(lastResult(requests[2]), RegExp(`"count":1,.*"agent_source":"${writer.agentSource}".*applied twice`));
  });
}
