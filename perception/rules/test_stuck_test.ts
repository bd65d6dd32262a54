import assert from "node:assert/strict";
import { kindsOf, Stage } from "../../tests/support/stage.ts";

const failing = (test: string) => `FAILED tests/test_cart.py::${test} - assert 3 == 4\n1 failed in 0.1s`;

Deno.test("test_stuck follows one test across different commands, and does not block Stop", () => {
  const agent = new Stage().agent();
  agent.fail("pytest", failing("test_total"));
  agent.fail("pytest -x", failing("test_total"));
  agent.edit("cart.py");
  assert.equal(agent.fail("uv run pytest tests/test_cart.py", failing("test_total")), undefined);
  agent.edit("cart.py");
  const advice = agent.fail("python -m pytest -k total", failing("test_total"));
  assert.deepEqual(kindsOf(advice), ["test_stuck"]);
  assert.match(advice!.text, /tests\/test_cart.py::test_total" has failed in 3 attempts/);
  assert.equal(agent.stop(), undefined);
  agent.run("python -m pytest -k total");
  assert.deepEqual(agent.standing, []);
});

Deno.test("test_stuck is silent while a different test fails each time", () => {
  const agent = new Stage({ disabledRules: ["repeated_failed_build"] }).agent();
  for (const test of ["test_a", "test_b", "test_c"]) agent.fail("pytest", failing(test));
  assert.deepEqual(agent.kinds, []);
});

Deno.test("test_stuck and repeated_failed_build tell one cause in one line", () => {
  const advice = new Stage().agent().fail("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL", 3);
  assert.deepEqual(kindsOf(advice), ["repeated_failed_build", "test_stuck"]);
  assert.equal(advice!.text.match(/^ {2}- /gm)!.length, 1);
});

Deno.test("test_stuck excuses one failure while only tests have been edited", () => {
  for (
    const [files, failures] of [[["tests/test_cart.py", "plan.md"], 4], [["tests/test_cart.py", "cart.py"], 3]] as const
  ) {
    const agent = new Stage({ disabledRules: ["repeated_failed_build", "tool_loop"] }).agent();
    for (const file of files) agent.edit(file);
    agent.fail("pytest", failing("test_total"), failures - 1);
    agent.edit("cart.py");
    assert.deepEqual(agent.kinds, []);
    assert.deepEqual(kindsOf(agent.fail("pytest", failing("test_total"))), ["test_stuck"]);
  }
});

Deno.test("test_stuck counts afresh once the agent has seen the failure without its edits", () => {
  const agent = new Stage({ disabledRules: ["repeated_failed_build"] }).agent();
  const attempt = () => {
    agent.edit("cart.py");
    return agent.fail("pytest", failing("test_total"));
  };
  attempt();
  attempt();
  agent.run("git stash && pytest | tail; git stash pop", failing("test_total"));
  attempt();
  attempt();
  assert.deepEqual(agent.kinds, []);
  assert.deepEqual(kindsOf(attempt()), ["test_stuck"]);
});

Deno.test("test_stuck does not take a bare count of failures for the same failure", () => {
  const agent = new Stage().agent();
  for (let round = 0; round < 4; round++) {
    agent.edit("src/cart.ts");
    agent.run("npm test | tail -2", "Test Files  1 failed (1)");
  }
  assert.deepEqual(agent.kinds, []);
});
