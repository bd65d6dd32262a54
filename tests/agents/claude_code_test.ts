import assert from "node:assert/strict";
import { claudeCode } from "./support/claude_code.ts";
import { Workstation } from "./support/workstation.ts";

Deno.test("claude --worktree still makes its worktree, whose calls belong to the same project", async () => {
  await using station = await Workstation.with(claudeCode);
  const turn = await station.turn(claudeCode, [{ shell: "echo in:$(pwd)" }], {
    args: (usual) => [...usual, "--worktree", "side"],
  });
  assert.match(turn.requests[1], /in:\/[^"]*\/worktrees\/side/);
  await station.assertCounted(claudeCode, turn);
  assert.deepEqual(await station.query("SELECT DISTINCT project FROM tma1_llm_calls"), [{ project: "shop" }]);
});

Deno.test("Claude Code sends all three signals to the endpoint that install wrote", async () => {
  await using station = await Workstation.with(claudeCode);
  await station.turn(claudeCode, []);
  for (const table of ["opentelemetry_logs", "opentelemetry_traces", "claude_code_token_usage_tokens_total"]) {
    assert.notDeepEqual(await station.query(`SELECT 1 FROM ${table} LIMIT 1`), [], table);
  }
});

Deno.test("the context comes back after compaction, whose call is counted", async () => {
  await using station = await Workstation.with(claudeCode);
  const resumed = { args: (usual) => [...usual, "--continue"] };
  const test = { shell: "npm test" };
  const turns = [
    await station.turn(claudeCode, [test, test, test]),
    await station.turn(claudeCode, [{ say: "<summary>We talked.</summary>" }], { ...resumed, prompt: "/compact" }),
    await station.turn(claudeCode, [], { ...resumed, prompt: "Go on." }),
  ];
  const [request] = turns[2].requests;
  assert.match(request, /We talked\./);
  assert.doesNotMatch(request, /"type":"tool_use"/);
  assert.match(request, /<tma1-context>.*npm test/);
  await station.assertCounted(claudeCode, ...turns);
});

Deno.test("a subagent's calls count once, under its own id", async () => {
  await using station = await Workstation.with(claudeCode);
  const delegate = { tool: "Agent", input: { description: "Look", prompt: "Look around.", run_in_background: false } };
  const turn = await station.turn(claudeCode, [delegate, { shell: "ls" }, { say: "Looked." }]);
  await station.assertCounted(claudeCode, turn);
  assert.deepEqual(
    await station.query("SELECT count(DISTINCT session_id) AS sessions, count(agent_id) AS calls FROM tma1_llm_calls"),
    [{ sessions: 1, calls: 2 }],
  );
});

Deno.test("with TMA1_DISABLE_INJECTION a session is recorded and told nothing", async () => {
  await using station = await Workstation.with(claudeCode);
  station.env.TMA1_DISABLE_INJECTION = "1";
  await station.restart();
  const test = { shell: "npm test" };
  const { requests } = await station.turn(claudeCode, [test, test, test]);
  assert.equal(requests.length, 4);
  assert.doesNotMatch(requests[3], /tma1-context/);
  const failures = await station.query("SELECT 1 FROM tma1_hook_events WHERE event_type = 'PostToolUseFailure'");
  assert.equal(failures.length, 3);
});
