import assert from "node:assert/strict";
import { kindsOf, MINUTE, Stage } from "../../tests/support/stage.ts";

const KIND = "build_broken_after_my_edit";
const TYPE_ERROR = "src/cart.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'.";
const WATCHED_ERROR = { message: TYPE_ERROR, filePath: "/code/shop/src/cart.ts", lineNo: 12 };

for (
  const [command, file, output] of [
    ["npx tsc", "src/cart.ts", TYPE_ERROR],
    ["go build ./...", "cart/cart.go", "# shop/cart\ncart/cart.go:12:5: undefined: total"],
    ["cargo build", "src/cart.rs", "error[E0425]: cannot find value `total`\n  --> src/cart.rs:12:5"],
    [
      "pytest",
      "cart.py",
      '  File "/code/shop/cart.py", line 12\n    def total(\n             ^\nSyntaxError: never closed',
    ],
    ["make", "cart.c", "cart.c:12:5: error: 'total' undeclared"],
  ] as const
) {
  Deno.test(`build_broken_after_my_edit cites the line that \`${command}\` points at`, () => {
    const agent = new Stage().agent();
    agent.edit(file);
    const advice = agent.fail(command, output);
    assert.deepEqual(kindsOf(advice), [KIND]);
    assert.ok(advice!.text.includes(`Fix ${file}:12 `), advice!.text);
    assert.deepEqual(advice!.findings[0]!.relatedFiles, [`/code/shop/${file}`]);
  });
}

Deno.test("build_broken_after_my_edit blames no other file, no warning and no old edit", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.edit("src/my_cart.ts");
  agent.edit("lib/cart.ts");
  agent.fail("npx tsc", TYPE_ERROR);
  agent.fail("make", "lib/cart.ts:3:1: warning: unused\nld: error: no main");
  agent.edit("src/cart.ts");
  stage.wait(11 * MINUTE);
  agent.fail("npm run build", TYPE_ERROR);
  assert.deepEqual(agent.kinds, []);
});

Deno.test("build_broken_after_my_edit blocks Stop from the third failure only", () => {
  const agent = new Stage({ disabledRules: ["repeated_failed_build"] }).agent();
  agent.edit("src/cart.ts");
  agent.fail("npx tsc", TYPE_ERROR, 2);
  assert.equal(agent.stop(), undefined);
  agent.fail("npx tsc", TYPE_ERROR);
  assert.deepEqual(kindsOf(agent.stop()), [KIND]);
});

Deno.test("build_broken_after_my_edit tells of a watcher's error at the next tool call, until it recovers", () => {
  const stage = new Stage();
  const agent = stage.agent();
  const bystander = stage.agent("bbbbbbbb-2");
  agent.edit("src/cart.ts");
  stage.rebuild([WATCHED_ERROR]);
  assert.match(agent.read("README.md")!.text, /`tsc --watch` fails after your edit of src\/cart.ts/);
  assert.deepEqual(bystander.standing, []);
  stage.rebuild();
  assert.deepEqual(agent.standing, []);
});

Deno.test("build_broken_after_my_edit lets go of a watcher that was stopped", () => {
  const stage = new Stage();
  const agent = stage.agent();
  agent.edit("src/cart.ts");
  stage.rebuild([WATCHED_ERROR]);
  stage.rebuild([], 130);
  assert.deepEqual(agent.standing, []);
});

Deno.test("build_broken_after_my_edit leaves a new failing test and a linter's remark to ordinary work", () => {
  const agent = new Stage().agent();
  agent.edit("cart_test.go");
  agent.fail("go test ./...", "./cart_test.go:5:2: undefined: Total");
  agent.edit("cart.go");
  agent.fail("golangci-lint run", "cart.go:9:1: exported function should have a comment");
  assert.deepEqual(agent.kinds, []);
});

Deno.test("build_broken_after_my_edit tells of one break once, whichever commands and files it shows in", () => {
  const agent = new Stage().agent();
  agent.edit("src/cart.ts");
  for (const command of ["npx tsc", "npm run build", "npm test"]) agent.fail(command, TYPE_ERROR);
  agent.edit("src/tax.ts");
  agent.fail("npx tsc", TYPE_ERROR.replace("cart", "tax"));
  assert.deepEqual(agent.kinds, [KIND]);
});

Deno.test("build_broken_after_my_edit takes a workspace's short path only if it can mean one file", () => {
  const agent = new Stage().agent();
  for (const file of ["web/src/index.ts", "web/src/api.ts", "cli/src/api.ts", "web/src/cart.ts"]) agent.edit(file);
  assert.equal(agent.fail("turbo build", `cli:build: ${TYPE_ERROR.replace("cart", "index")}`), undefined);
  assert.equal(agent.fail("turbo check", `cli:check: ${TYPE_ERROR.replace("cart", "api")}`), undefined);
  assert.match(agent.fail("turbo typecheck", `web:typecheck: ${TYPE_ERROR}`)!.text, /Fix web\/src\/cart.ts:12/);
});

Deno.test("build_broken_after_my_edit does not blame an edit that the same line took away", () => {
  for (
    const [first, expected] of [["git checkout HEAD -- cart.go", []], ["git stash pop", [
      "build_broken_after_my_edit",
    ]]] as const
  ) {
    const agent = new Stage().agent();
    agent.edit("cart.go");
    assert.deepEqual(kindsOf(agent.fail(`${first} && go build ./...`, "./cart.go:7:2: undefined: tax")), expected);
  }
});

Deno.test("build_broken_after_my_edit does not send the agent to fix a file for a module that is not downloaded", () => {
  const agent = new Stage().agent();
  agent.edit("cart.go");
  agent.fail("go build ./...", "cart.go:4:2: missing go.sum entry for module providing package example.com/tax");
  agent.fail("go vet ./...", "cart.go:4:2: no required module provides package example.com/tax; to add it:");
  agent.fail("go test ./...", 'cart.go:4:2: example.com/tax@v1.2.0: Get "https://example.com/tax.zip": no such host');
  assert.deepEqual(agent.kinds, []);
  assert.deepEqual(kindsOf(agent.fail("go build .", "cart.go:9:2: undefined: tax")), [KIND]);
});

Deno.test("build_broken_after_my_edit takes lint for lint under any command, and still sees an error beside it", () => {
  const remark = "src/cart.ts:1:1 assist/source/organizeImports  FIXABLE  ━━━━━━";
  for (const command of ["pnpm check", "make check"]) {
    const agent = new Stage().agent();
    agent.edit("src/cart.ts");
    assert.equal(agent.fail(command, remark), undefined);
    assert.match(agent.fail(command, `${remark}\n${TYPE_ERROR}`)!.text, /Fix src\/cart.ts:12 /);
  }
});

Deno.test("build_broken_after_my_edit does not blame an edit for an error that was there before it", () => {
  const agent = new Stage().agent();
  agent.fail("npx tsc", TYPE_ERROR);
  agent.edit("src/cart.ts");
  const moved = TYPE_ERROR.replace("12", "14");
  for (const command of ["npx tsc", "npm run build"]) assert.equal(agent.fail(command, moved), undefined);
  const added = "src/cart.ts(20,1): error TS2304: Cannot find name 'tax'.";
  assert.match(agent.fail("npm run build", `${moved}\n${added}`)!.text, /Fix src\/cart.ts:20 /);
});

Deno.test("build_broken_after_my_edit blames an old error that was fixed and has come back", () => {
  const agent = new Stage().agent();
  agent.fail("npx tsc", TYPE_ERROR);
  agent.edit("src/cart.ts");
  agent.run("npx tsc");
  agent.edit("src/cart.ts");
  assert.deepEqual(kindsOf(agent.fail("npx tsc", TYPE_ERROR)), [KIND]);
});

Deno.test("build_broken_after_my_edit knows the tests of Rust and Swift for tests", () => {
  for (
    const [command, file, output, expected] of [
      ["cargo test", "src/cart.rs", "thread 'cart::tests::adds_tax' (7) panicked at src/cart.rs:90:9:", []],
      ["cargo test", "src/cart/tests.rs", "error[E0599]: no method `tax`\n --> src/cart/tests.rs:9:5", []],
      ["swift test", "Tests/ShopTests/Cart.swift", "Tests/ShopTests/Cart.swift:9:5: error: no member 'tax'", []],
      ["cargo test", "src/contests.rs", "error[E0599]: no method `tax`\n --> src/contests.rs:9:5", [KIND]],
    ] as const
  ) {
    const agent = new Stage().agent();
    agent.edit(file);
    assert.deepEqual(kindsOf(agent.fail(command, output)), expected, file);
  }
});
