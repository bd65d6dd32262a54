import assert from "node:assert/strict";
import { kindsOf, MINUTE, SHOP, Stage } from "../../tests/support/stage.ts";

Deno.test("peer_edit_conflict names the other agent, needs no sensor, and clears on a read", () => {
  const stage = new Stage();
  const claude = stage.agent();
  const codex = stage.agent("019c0dec-2", SHOP, "codex");
  claude.edit("cart.ts");
  assert.equal(codex.edit("cart.ts"), undefined);
  assert.match(
    claude.run("ls")!.text,
    /peer_edit_conflict — Another agent \(codex, session 019c0dec\) changed cart.ts/,
  );
  claude.read("cart.ts");
  assert.deepEqual(claude.standing, []);
});

Deno.test("peer_edit_conflict sees what another agent's command changed", () => {
  const stage = new Stage();
  const [reader, writer] = [stage.agent(), stage.agent("bbbbbbbb-2")];
  reader.read("cart.ts");
  const end = writer.beginShell("sed -i s/a/b/ cart.ts");
  stage.change("cart.ts");
  end();
  assert.deepEqual(kindsOf(reader.run("ls")), ["peer_edit_conflict"]);
});

Deno.test("peer_edit_conflict ignores other files, other worktrees, old reads and the session's own subagents", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.read("old.ts");
  stage.wait(20 * MINUTE);
  agent.edit("cart.ts");
  const peer = stage.agent("bbbbbbbb-2");
  peer.edit("other.ts");
  peer.edit("old.ts");
  stage.agent("cccccccc-3", { ...SHOP, root: "/code/shop-fix" }).edit("cart.ts");
  agent.subagent("helper").edit("cart.ts");
  assert.deepEqual(agent.standing, []);
});

/** An agent that reads cart.ts and then makes so many other calls. */
function afterReading(calls: number) {
  const stage = new Stage();
  const [agent, peer] = [stage.agent(), stage.agent("bbbbbbbb-2")];
  agent.read("cart.ts");
  const goOn = (calls: number) => Array.from({ length: calls }, () => agent.read(`${stage.now}.ts`));
  goOn(calls);
  return { stage, agent, peer, goOn };
}

Deno.test("peer_edit_conflict takes a file that was only read as left behind after ten other calls", () => {
  for (const [calls, expected] of [[0, ["peer_edit_conflict"]], [10, ["peer_edit_conflict"]], [11, []]] as const) {
    const { agent, peer } = afterReading(calls);
    peer.edit("cart.ts");
    assert.deepEqual(kindsOf(agent.run("ls")), expected, `${calls} calls`);
  }
});

Deno.test("peer_edit_conflict keeps an edited file in hand, however many calls follow", () => {
  const { agent, peer, goOn } = afterReading(0);
  agent.edit("cart.ts");
  goOn(60);
  peer.edit("cart.ts");
  assert.deepEqual(kindsOf(agent.run("ls")), ["peer_edit_conflict"]);
});

Deno.test("peer_edit_conflict speaks of a file left behind once the agent edits it unread, however late", () => {
  for (const minutes of [0, 45]) {
    const { stage, agent, peer } = afterReading(11);
    peer.edit("cart.ts");
    stage.wait(minutes * MINUTE);
    // Being told of the same peer's other change must not silence this one.
    agent.read("tax.ts");
    peer.edit("tax.ts");
    assert.doesNotMatch(agent.run("ls")!.text, /cart\.ts/);
    agent.read("tax.ts");
    stage.restart();
    assert.match(agent.edit("cart.ts")!.text, /Read cart.ts again and check that your edit kept that agent's work/);
    assert.equal(agent.edit("cart.ts"), undefined);
  }
});

Deno.test("peer_edit_conflict says nothing if a file left behind is read before it is edited", () => {
  const { agent, peer } = afterReading(11);
  peer.edit("cart.ts");
  agent.read("cart.ts");
  agent.edit("cart.ts");
  assert.deepEqual(agent.kinds, []);
});

Deno.test("peer_edit_conflict stands as other calls go by, and is not repeated at the edit", () => {
  const { agent, peer, goOn } = afterReading(0);
  peer.edit("cart.ts");
  goOn(60);
  assert.deepEqual(agent.standing, ["peer_edit_conflict"]);
  agent.edit("cart.ts");
  assert.deepEqual(agent.kinds, ["peer_edit_conflict"]);
});

Deno.test("peer_edit_conflict takes a file that was only read as left behind after a minute, until it is edited", () => {
  const { stage, agent, peer } = afterReading(0);
  stage.wait(MINUTE);
  peer.edit("cart.ts");
  assert.equal(agent.run("ls"), undefined);
  assert.deepEqual(kindsOf(agent.edit("cart.ts")), ["peer_edit_conflict"]);
});

Deno.test("peer_edit_conflict keeps a file in hand for longer if it was edited once and is read again", () => {
  const { stage, agent, peer } = afterReading(0);
  agent.edit("cart.ts");
  stage.wait(90 * MINUTE);
  agent.read("cart.ts");
  stage.wait(10 * MINUTE);
  peer.edit("cart.ts");
  assert.deepEqual(kindsOf(agent.run("ls")), ["peer_edit_conflict"]);
});
