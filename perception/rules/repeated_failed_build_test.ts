import assert from "node:assert/strict";
import { kindsOf, MINUTE, Stage } from "../../tests/support/stage.ts";

const KIND = "repeated_failed_build";

Deno.test("repeated_failed_build is heard with the third failure, and quotes the error", () => {
  const agent = new Stage().agent();
  assert.equal(agent.fail("npm run build", undefined, 2), undefined);
  const advice = agent.fail("npm run build");
  assert.deepEqual(kindsOf(advice), [KIND]);
  assert.match(advice!.text, /`npm run build` has failed 3 times in a row: Error: Cannot find module 'left-pad'/);
});

Deno.test("repeated_failed_build sees one command through wrappers, redirections and folders", () => {
  const agent = new Stage().agent();
  agent.fail("cd /code/shop && CI=1 make all 2>&1");
  agent.fail("rm -f out.log; time make all > out.log");
  assert.deepEqual(kindsOf(agent.fail(`bash -lc "timeout 60 make all"`)), [KIND]);
});

Deno.test("repeated_failed_build keeps apart commands that differ late, or run in different folders", () => {
  const agent = new Stage().agent();
  for (const part of ["a", "b", "c"]) {
    agent.fail(`cd packages/${part} && make`);
    agent.fail(`./scripts/${"long-name-".repeat(10)}.sh ${part}`);
  }
  assert.deepEqual(agent.kinds, []);
});

Deno.test("repeated_failed_build clears only on a pass of that same command", () => {
  const agent = new Stage().agent();
  agent.fail("npm test", undefined, 3);
  const lookalikes = ["ls", "npm run lint", "npm test | tail", "npm test || true", "npm test; echo done", "npm test &"];
  for (const command of [...lookalikes, "npm test -- one.test.js", "cd docs && npm test", "echo 'npm test'"]) {
    agent.run(command);
    assert.ok(agent.standing.includes(KIND), command);
  }
  agent.beginShell("npm test", { background: true })();
  assert.ok(agent.standing.includes(KIND));
  agent.run("npm run lint && npm run test");
  assert.deepEqual(agent.standing, []);
  assert.equal(agent.stop(), undefined);
});

Deno.test("repeated_failed_build starts counting anew after a pass, or after half an hour", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.fail("make", undefined, 2);
  agent.run("make");
  agent.fail("make", undefined, 2);
  stage.wait(31 * MINUTE);
  agent.fail("make", undefined, 2);
  assert.deepEqual(agent.kinds, []);
});

Deno.test("repeated_failed_build clears a chain once each of its steps has passed", () => {
  const agent = new Stage().agent();
  agent.fail("cargo build && cargo clippy", undefined, 3);
  agent.run("cargo build");
  assert.deepEqual(agent.standing, [KIND]);
  agent.run("cargo clippy");
  assert.deepEqual(agent.standing, []);
});

Deno.test("a failure that a pipe hides is not counted, and never blocks Stop", () => {
  const agent = new Stage().agent();
  for (let run = 0; run < 3; run++) {
    agent.edit("a.ts");
    agent.run("npx tsc 2>&1 | tail -5", "a.ts(1,2): error TS2304: Cannot find name 'x'.");
  }
  assert.deepEqual(agent.kinds, []);
  assert.equal(agent.stop(), undefined);
});

Deno.test("repeated_failed_build is cleared by another agent's pass in the same checkout", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.fail("make", undefined, 3);
  stage.agent("bbbbbbbb-2").run("make");
  assert.equal(agent.stop(), undefined);
});

Deno.test("no match, an interrupt or a denial is no failure", () => {
  const agent = new Stage().agent();
  for (
    const command of [
      "grep -r TODO src",
      "rg x | head",
      "git diff --exit-code",
      "make 2>&1 | grep error",
      "[ -f a ]",
      "pytest --version",
    ]
  ) {
    agent.fail(command, "", 3);
  }
  for (
    const end of [{ outcome: "denied" }, { outcome: "interrupted" }, { outcome: "failed", exitCode: 130 }] as const
  ) {
    for (let run = 0; run < 3; run++) agent.beginShell("make")(end);
  }
  assert.deepEqual(agent.kinds, []);
  assert.equal(agent.stop(), undefined);
});

Deno.test("a watcher's failures count only after the agent's edits, and its recovery clears them", () => {
  const stage = new Stage();
  const agent = stage.agent();
  const rebuild = () => stage.rebuild([{ message: "error TS2304: Cannot find name 'x'." }]);
  for (let run = 0; run < 3; run++) rebuild();
  assert.deepEqual(agent.standing, []);
  for (let run = 0; run < 3; run++) {
    agent.edit("a.ts");
    rebuild();
  }
  assert.deepEqual(agent.standing, [KIND]);
  stage.rebuild();
  assert.equal(agent.stop(), undefined);
});

Deno.test("repeated_failed_build lets an agent work through one error after another, but not stop there", () => {
  const agent = new Stage().agent();
  const attempt = (name: string) => {
    agent.edit("Makefile");
    return kindsOf(agent.fail("make", `error: no rule for ${name}`));
  };
  assert.deepEqual(["a", "b", "c"].flatMap(attempt), []);
  assert.deepEqual(kindsOf(agent.stop()), [KIND]);
  agent.run("make");
  assert.deepEqual(["a", "b", "a"].flatMap(attempt), [KIND]);
  agent.run("make");
  assert.deepEqual(["try 1", "try 2", "try 3"].flatMap(attempt), [KIND]);
  agent.run("make");
  assert.deepEqual([..."abcdef"].map((name) => attempt(name).length), [0, 0, 0, 0, 0, 1]);
});

Deno.test("closer looks at one piped failure are one attempt", () => {
  const agent = new Stage().agent();
  for (const filter of ["tail -20", "tail -80", "grep FAIL"]) agent.run(`go test ./... | ${filter}`, "--- FAIL: TestA");
  assert.deepEqual(agent.standing, []);
});

Deno.test("a failure that only the output showed is over after a fix and a clean run", () => {
  const agent = new Stage().agent();
  for (let run = 0; run < 3; run++) agent.run("go test ./cart | tail", "--- FAIL: TestA");
  agent.run("go test ./tax");
  assert.ok(agent.standing.includes("test_stuck"));
  agent.edit("cart/cart.go");
  agent.run("go test ./...");
  assert.deepEqual(agent.standing, []);
});

Deno.test("a pass of the whole suite is a pass of the part that failed", () => {
  const agent = new Stage().agent();
  agent.fail("go test ./cart -run TestTotal", undefined, 3);
  agent.fail("go test -tags e2e ./cart", undefined, 3);
  agent.fail("make docs", undefined, 3);
  for (const command of ["go test ./... | tail", "go test ./tax", "make"]) agent.run(command);
  assert.equal(agent.standing.filter((kind) => kind === KIND).length, 3);
  agent.run("go test ./...");
  assert.doesNotMatch(agent.stop()!.text, /TestTotal/);
  assert.equal(agent.standing.filter((kind) => kind === KIND).length, 2);
});

Deno.test("a piped run with exit 0 neither adds to real failures nor clears them", () => {
  const piped = "npm test 2>&1 | tail -1";
  for (const position of [0, 1, 2]) {
    const agent = new Stage().agent();
    const heard = [0, 1, 2].map((run) => {
      agent.edit("src/cart.js");
      if (run === position) {
        assert.deepEqual(kindsOf(agent.run(piped, "FAIL total() gives 8")), []);
        if (run > 0) agent.run(piped, "1 passed");
      }
      return kindsOf(agent.fail("npm test", "FAIL total() gives 8")).includes(KIND);
    });
    assert.deepEqual(heard, [false, false, true], `piped before run ${position}`);
    agent.run(piped, "1 passed");
    assert.ok(agent.standing.includes(KIND));
  }
});

Deno.test("a piped run does not clear the failures of a chain either", () => {
  const agent = new Stage().agent();
  agent.fail("npm test && git push", "1 failed", 3);
  agent.edit("src/cart.js");
  agent.run("npm test | tail -1");
  assert.ok(agent.standing.includes(KIND));
  agent.run("npm test");
  assert.deepEqual(agent.standing, []);
});

Deno.test("a failure is fixed once another command shows each of its tests passing", () => {
  const agent = new Stage().agent();
  agent.fail("go test -run TestTotal_Empty ./cart", "--- FAIL: TestTotal_Empty (0.01s)", 3);
  agent.run("go test -v -run TestTotal_EmptyAgain ./cart", "--- PASS: TestTotal_EmptyAgain (0.01s)");
  agent.run("cat old.log", "--- PASS: TestTotal_Empty (0.01s)");
  assert.ok(agent.standing.includes(KIND));
  agent.run("go test -v -run TestTotal ./cart", "--- PASS: TestTotal_Empty (0.01s)");
  assert.equal(agent.stop(), undefined);
});

Deno.test("repeated_failed_build interrupts a run later while only tests have been edited, but still blocks Stop", () => {
  const failThrice = (output: string) => {
    const agent = new Stage({ disabledRules: ["test_stuck", "tool_loop"] }).agent();
    agent.edit("cart_test.go");
    agent.fail("go test ./...", output, 3);
    return agent;
  };
  const red = "--- FAIL: TestTotal (0.00s)\nFAIL";
  assert.deepEqual(failThrice(red).kinds, []);
  assert.deepEqual(kindsOf(failThrice(red).fail("go test ./...", red)), ["repeated_failed_build"]);
  assert.deepEqual(kindsOf(failThrice(red).stop()), ["repeated_failed_build"]);
  assert.deepEqual(failThrice("go: cannot find main module").kinds, ["repeated_failed_build"]);
});

Deno.test("Stop is not blocked on lint in a file that the session never edited", () => {
  const remarkOn = (file: string) => `${file} format ━━━━━━\n\n  × Formatter would have printed:\n\nFound 1 error.`;
  for (const [file, expected] of [["old.ts", []], ["src/cart.ts", [KIND]], ["tax.ts", [KIND]]] as const) {
    const agent = new Stage({ disabledRules: ["build_broken_after_my_edit"] }).agent();
    agent.edit("src/cart.ts");
    agent.subagent("helper").edit("src/tax.ts");
    agent.fail("pnpm check", remarkOn(file), 3);
    assert.deepEqual(kindsOf(agent.stop()), expected, file);
  }
});

Deno.test("Stop is not blocked on a command whose latest run, behind a pipe, showed no failure", () => {
  const [failed, passed] = ["a.c:3:1: error: no tax\nmake: *** [all] Error 1", "Build succeeded"];
  for (const outputs of [[passed], [failed], [passed, failed], [failed, passed]]) {
    const agent = new Stage().agent();
    agent.edit("a.c");
    agent.fail("make check", failed, 3);
    agent.run("make docs | tail -5", passed);
    for (const output of outputs) agent.run("export PATH=$PATH:bin && make check 2>&1 | tail -5", output);
    assert.equal(agent.stop() === undefined, outputs.at(-1) === passed, outputs.join());
  }
});

Deno.test("Stop is not blocked on a command that has since passed with another option", () => {
  for (const [rerun, expected] of [["dbt build --full-refresh", []], ["dbt build orders", [KIND]]] as const) {
    const agent = new Stage().agent();
    agent.fail("dbt build", undefined, 3);
    agent.run(rerun);
    assert.deepEqual(kindsOf(agent.stop()), expected, rerun);
  }
});
