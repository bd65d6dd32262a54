import assert from "node:assert/strict";
import { kindsOf, Stage } from "../../tests/support/stage.ts";

const only = { disabledRules: ["human_modified_during_session"] };

Deno.test("stale_file_view is heard at an edit over the user's change, and a read clears it", () => {
  const stage = new Stage(only);
  const agent = stage.agent();
  agent.read("cart.ts");
  stage.change("cart.ts");
  assert.deepEqual(kindsOf(agent.edit("cart.ts")), ["stale_file_view"]);
  assert.equal(agent.stop(), undefined);
  agent.read("other.ts");
  assert.deepEqual(agent.standing, ["stale_file_view"]);
  agent.read("cart.ts");
  assert.deepEqual(agent.standing, []);
});

Deno.test("stale_file_view counts reads through the shell", () => {
  const stage = new Stage(only);
  const agent = stage.agent("codex-1", undefined, "codex");
  agent.run("sed -n '1,80p' src/a.ts && cd src && nl -ba b.ts | head -n 40");
  stage.change("src/a.ts");
  stage.change("src/b.ts");
  agent.run("cat ./src/a.ts");
  assert.equal(agent.edit("src/a.ts"), undefined);
  assert.deepEqual(kindsOf(agent.edit("src/b.ts")), ["stale_file_view"]);
});

Deno.test("stale_file_view is right when the sensor reports after the agent's next step", () => {
  const stage = new Stage(only);
  const agent = stage.agent();
  agent.read("a.ts");
  agent.read("b.ts");
  const ts = stage.wait();
  agent.read("a.ts");
  agent.edit("a.ts");
  agent.edit("b.ts");
  stage.change("a.ts", { ts });
  stage.change("b.ts", { ts });
  assert.deepEqual(agent.run("ls")!.findings.map((finding) => finding.relatedFiles), [["/code/shop/b.ts"]]);
});

Deno.test("a change to a file that the agent knew is not lost among many to files that it never saw", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.read("src/a.ts");
  const { ts } = stage.change("src/a.ts");
  for (let count = 0; count < 600; count++) stage.change(`pulled/${count}.ts`, { ts });
  agent.edit("src/a.ts");
  assert.ok(agent.kinds.includes("stale_file_view"));
});
