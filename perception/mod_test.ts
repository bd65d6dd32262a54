import assert from "node:assert/strict";
import { MINUTE, SHOP, Stage } from "../tests/support/stage.ts";

Deno.test("a checkout is live until its sessions have ended or been idle for an hour", () => {
  const stage = new Stage();
  const worktree = { ...SHOP, root: "/code/shop-fix" };
  stage.agent("a");
  stage.agent("b");
  const leaver = stage.agent("c", worktree);
  assert.deepEqual(stage.perception.liveProjects(stage.now), [worktree, SHOP]);
  leaver.hook("SessionEnd");
  assert.deepEqual(stage.perception.liveSessions(stage.now).map((session) => session.sessionId), ["b", "a"]);
  assert.deepEqual(stage.perception.liveProjects(stage.now + 61 * MINUTE), []);
});

Deno.test("a tool call's id names its session, also from a subagent", () => {
  const stage = new Stage();
  stage.agent("a").subagent("helper").begin({ toolName: "mcp__tma1__get_anomalies", toolUseId: "toolu_1" });
  stage.agent("b").run("ls");
  assert.equal(stage.perception.sessionOfToolUse("toolu_1")?.sessionId, "a");
  assert.equal(stage.perception.sessionOfToolUse("toolu_2"), undefined);
});

Deno.test("the least recently active sessions are forgotten", () => {
  const stage = new Stage();
  const busy = stage.agent("busy");
  for (let session = 0; session < 300; session++) {
    stage.agent(`idle-${session}`);
    busy.prompt();
  }
  assert.equal(stage.perception.session("idle-0"), undefined);
  assert.equal(stage.perception.session("busy")?.startedAt, stage.journal[0]!.ts);
});

Deno.test("a project's last session carries forward past its first commit, but not to another clone in its folder", () => {
  const briefing = (formerKey: string) => {
    const stage = new Stage();
    stage.agent("earlier-1", { ...SHOP, key: formerKey });
    return stage.agent("later-22").heard[0]!.text;
  };
  assert.match(briefing(SHOP.root), /previous_session: earlier-/);
  assert.doesNotMatch(briefing("example.test/other"), /previous_session/);
});

Deno.test("a watcher that the user stops is no failed build", () => {
  for (const exitCode of [129, 130, 143]) {
    const stage = new Stage();
    const agent = stage.agent();
    stage.rebuild([{ message: "cart.ts:1 is broken" }]);
    stage.rebuild([], exitCode);
    assert.equal(agent.prompt("Go on")?.text, "<tma1-context>\nbuild: tsc (stopped)\n</tma1-context>");
  }
});
