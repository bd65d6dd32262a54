import assert from "node:assert/strict";
import { kindsOf, MINUTE, Stage } from "../tests/support/stage.ts";

const KIND = "repeated_failed_build";

Deno.test("a finding is silent for ten minutes, and returns only with new evidence", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.fail("make", undefined, 3);
  stage.wait(11 * MINUTE);
  assert.equal(agent.prompt(), undefined);
  assert.deepEqual(kindsOf(agent.fail("make")), [KIND]);
  stage.wait(9 * MINUTE);
  assert.equal(agent.fail("make", "another error"), undefined);
});

Deno.test("a cause that was fixed and comes back is news", () => {
  const agent = new Stage().agent();
  agent.fail("make", undefined, 3);
  agent.run("make");
  agent.fail("make", undefined, 3);
  assert.deepEqual(agent.kinds, [KIND, KIND]);
});

Deno.test("reading a finding, or advice that was never sent, does not use it up", () => {
  const stage = new Stage();
  const agent = stage.agent();
  stage.change("cart.ts");
  const { perception, now } = stage;
  assert.equal(perception.findings(agent.who.sessionId, now)[0]!.sentAt, undefined);
  assert.match(perception.contextBlock(agent.who.sessionId, now)!, /human_modified/);
  assert.ok(perception.advise({ ...agent.who, ts: now, channel: "post_tool_use" }));
  assert.deepEqual(kindsOf(agent.run("ls")), ["human_modified_during_session"]);
  assert.equal(perception.findings(agent.who.sessionId, stage.now)[0]!.sentAt, stage.now);
});

Deno.test("findings that do not fit in one reply go out with the next", () => {
  const stage = new Stage();
  const agent = stage.agent();
  for (let peer = 0; peer < 6; peer++) agent.read(`${peer}.ts`);
  for (let peer = 0; peer < 6; peer++) stage.agent(`peer-${peer}`).edit(`${peer}.ts`);
  assert.match(agent.run("ls a")!.text, /\.\.\. \+2 more/);
  assert.equal(agent.run("ls b")!.findings.length, 2);
  assert.equal(agent.run("ls c"), undefined);
});

Deno.test("Stop is blocked once a turn, even if the agent keeps failing and forgets that it was", () => {
  const agent = new Stage().agent();
  agent.fail("make", undefined, 3);
  assert.equal(agent.stop(true), undefined);
  assert.deepEqual(kindsOf(agent.stop()), [KIND]);
  agent.fail("make");
  agent.fail("cargo build", undefined, 3);
  agent.hook("UserPromptSubmit", { trigger: "system" });
  assert.equal(agent.stop(), undefined);
});

Deno.test("Stop is blocked in a later turn only if the command failed again", () => {
  const agent = new Stage().agent();
  agent.fail("make", undefined, 3);
  agent.stop();
  agent.prompt("Never mind. What does this function do?");
  assert.equal(agent.stop(), undefined);
  agent.prompt("Try again");
  agent.fail("make");
  assert.deepEqual(kindsOf(agent.stop()), [KIND]);
});

Deno.test("a restart keeps counts, silences and blocks", () => {
  const stage = new Stage();
  const agent = stage.agent();
  const steps = [1, 2, 3].map(() => () => agent.fail("make"));
  const heard = [...steps, agent.prompt, agent.stop, agent.stop].map((step) => {
    stage.restart();
    return step.call(agent)?.channel;
  });
  assert.deepEqual(heard, [undefined, undefined, "post_tool_use", undefined, "stop_block", undefined]);
});

Deno.test("a subagent's findings reach that subagent alone", () => {
  const agent = new Stage().agent();
  const [first, second] = [agent.subagent("first"), agent.subagent("second")];
  agent.fail("make");
  second.fail("make");
  assert.equal(first.fail("make", undefined, 2), undefined);
  assert.equal(first.fail("make")?.agentId, "first");
  assert.equal(second.run("ls"), undefined);
  assert.equal(agent.run("ls"), undefined);
  assert.equal(agent.stop(), undefined);
});

Deno.test("calls that carry no id are paired by their arguments", () => {
  const stage = new Stage();
  const agent = stage.agent();
  for (let run = 0; run < 3; run++) agent.beginShell("make", { toolUseId: undefined })({ outcome: "failed" });
  assert.deepEqual(agent.kinds, [KIND]);
  assert.equal(stage.perception.session(agent.who.sessionId)!.toolCallCount, 3);
});

Deno.test("a rule that is turned off says nothing and blocks nothing", () => {
  const agent = new Stage({ disabledRules: [KIND] }).agent();
  assert.equal(agent.fail("make", undefined, 3), undefined);
  assert.equal(agent.stop(), undefined);
});
