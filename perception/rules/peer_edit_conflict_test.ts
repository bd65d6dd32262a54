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
