import assert from "node:assert/strict";
import { kindsOf, Stage } from "../../tests/support/stage.ts";

Deno.test("tool_loop is heard once at the fourth equal call, and clears when the agent moves on", () => {
  const agent = new Stage().agent();
  const heard = Array.from({ length: 100 }, () => kindsOf(agent.read("cart.ts")).length);
  assert.equal(heard.indexOf(1), 3);
  assert.deepEqual(agent.kinds, ["tool_loop"]);
  agent.read("other.ts");
  assert.deepEqual(agent.standing, []);
});

Deno.test("tool_loop finds a short cycle, once", () => {
  const agent = new Stage().agent();
  for (let round = 0; round < 6; round++) {
    agent.read("cart.ts");
    agent.run("git status", "clean");
    agent.fail("grep total cart.ts", "");
    assert.deepEqual(agent.kinds, round < 2 ? [] : ["tool_loop"]);
  }
});

Deno.test("tool_loop leaves alone the same three tools over twelve files", () => {
  const agent = new Stage().agent();
  for (let file = 0; file < 12; file++) {
    agent.read(`${file}.ts`);
    agent.edit(`${file}.ts`);
    agent.run("npm run lint", "ok");
  }
  assert.deepEqual(agent.kinds, []);
});

Deno.test("tool_loop leaves alone polling, changing results, and what the user asks for again", () => {
  const agent = new Stage().agent();
  const repeat = (step: (round: number) => unknown) => Array.from({ length: 8 }, (_, round) => step(round));
  repeat(() => agent.fail("sleep 5 && curl -f localhost:3000", "refused"));
  repeat(() => agent.run("gh pr checks 12", "pending"));
  repeat(() => agent.run("gh pr checks 13", "pending", 8));
  repeat(() => agent.begin({ toolName: "TaskOutput" })({ output: "running" }));
  for (const command of [":", "true", "echo waiting"]) repeat(() => agent.run(command));
  for (const toolName of ["mcp__exa__deep_researcher_check", "mcp__ci__get_status", "ci-wait_for_job", "TaskList"]) {
    repeat(() => agent.begin({ toolName })({ output: "running" }));
  }
  repeat(() => [agent.run("sleep 2"), agent.read("server.log")]);
  repeat((round) => agent.read("build.log", `line ${round}`));
  repeat(() => [agent.prompt("Again"), agent.run("./deploy.sh", "ok")]);
  assert.deepEqual(agent.kinds, []);
});

Deno.test("tool_loop is not put off by a name or a command that only resembles polling", () => {
  const [shell, mcp] = [new Stage().agent(), new Stage().agent()];
  for (let round = 0; round < 4; round++) {
    shell.run("./deploy.sh || true", "refused");
    mcp.begin({ toolName: "mcp__git__checkout" })({ output: "done" });
  }
  assert.deepEqual([shell.kinds, mcp.kinds], [["tool_loop"], ["tool_loop"]]);
});
