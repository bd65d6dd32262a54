import assert from "node:assert/strict";
import { kindsOf, MINUTE, Stage } from "../../tests/support/stage.ts";

const KIND = "human_modified_during_session";

Deno.test("human_modified_during_session is heard mid-turn, and clears once the files are read", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.read("cart.ts");
  stage.change("cart.ts");
  assert.match(agent.run("ls")!.text, /The user changed cart.ts/);
  agent.read("cart.ts");
  assert.deepEqual(agent.standing, []);
});

Deno.test("human_modified_during_session breaks its silence only for a file that the agent knew", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.read("cart.ts");
  stage.change("notes.md");
  assert.deepEqual(kindsOf(agent.run("ls a")), [KIND]);
  stage.change("todo.md");
  assert.equal(agent.run("ls b"), undefined);
  stage.change("cart.ts");
  assert.match(agent.run("ls c")!.text, /What you saw of cart.ts is out of date/);
  stage.change("cart.ts");
  assert.equal(agent.run("ls d"), undefined);
});

Deno.test("human_modified_during_session leaves out earlier changes, old ones and the agent's own", () => {
  const stage = new Stage();
  stage.change("before.ts");
  const agent = stage.agent();
  const end = agent.beginShell("npx prettier --write .");
  stage.change("formatted.ts");
  end();
  assert.deepEqual(agent.standing, []);
  stage.change("later.ts");
  stage.wait(31 * MINUTE);
  assert.deepEqual(agent.standing, []);
});
