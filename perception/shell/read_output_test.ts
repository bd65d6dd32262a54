import assert from "node:assert/strict";
import { readOutput } from "./read_output.ts";

Deno.test("readOutput quotes the cause, not the wrapper's words around it", () => {
  const output = [
    "Exit code 1",
    "> shop@1.0.0 build",
    "[lint] ERROR task failed",
    "warning: error handling is unused",
    "\x1b[31m[lint] cart.go:9:1: undefined: total\x1b[0m",
    "npm error Lifecycle script failed",
  ];
  assert.equal(readOutput(output.join("\r\n")).error, "cart.go:9:1: undefined: total");
});

Deno.test("readOutput names the failed tests of common runners", () => {
  for (
    const [line, name] of Object.entries({
      "--- FAIL: TestTotal (0.00s)": "TestTotal",
      "FAILED tests/a.py::test_total - assert 1 == 2": "tests/a.py::test_total",
      "test cart::total ... FAILED": "cart::total",
      "  ● cart › adds tax": "cart › adds tax",
      " FAIL  a.test.ts > cart > adds tax": "a.test.ts > cart > adds tax",
      "✖ adds tax (1.2ms)": "adds tax",
      "not ok 2 - adds tax": "adds tax",
      "  ✘  1 [chromium] › a.spec.ts:3:1 › cart › pays (2.0s)": "cart › pays",
    })
  ) assert.deepEqual(readOutput(line).failedTests, [name]);
});

Deno.test("readOutput sees no failure in a passing run", () => {
  const passing = "✓ reports an error when the upload failed\nok  shop/errors 0.1s\n12 passed, 0 failed\n# fail 0";
  assert.equal(readOutput(passing).showsFailure, false);
  assert.equal(readOutput("✓ retries after 3 failed attempts\nTests: 9 passed").showsFailure, false);
  assert.equal(readOutput("Tests: 1 failed, 8 passed").showsFailure, true);
});

Deno.test("readOutput gives the error that was thrown, and not the source that threw it", () => {
  const output = '/shop/a.js:1\nthrow new Error("off by " + gap);\n^\n\nError: off by 7\n    at /shop/a.js:1:7';
  assert.equal(readOutput(output).error, "Error: off by 7");
});

Deno.test("readOutput tells a linter's remark from a compiler's error, and from a failed test", () => {
  for (
    const [output, lint] of Object.entries({
      "src/a.ts:1:1 assist/source/organizeImports  FIXABLE  ━━━━\n\n  × The imports are not sorted.": true,
      "src/a.ts format ━━━━\n\n  × Formatter would have printed the following content:": true,
      "/shop/A.swift:43:1: error: (redundantType) Remove redundant type.": true,
      "/shop/A.swift:44:17: error: Opening Brace Spacing Violation: One space (opening_brace)": true,
      "a.py:3:1: F401 `os` imported but unused": true,
      "a.go:6:3: SA9003: empty branch (staticcheck)": true,
      "src/a.ts:4:7: 'x' is never used. [Error/no-unused-vars]": true,
      "src/a.ts:4:7 parse ━━━━\n\n  × Expected a semicolon": false,
      "/shop/A.swift:9:30: error: cannot find type 'Cart' in scope\n/shop/B.swift:1:7: note: declared here": false,
      "a.go:6:3: undefined: tax (typecheck)": false,
    })
  ) {
    const { sites, failedTests } = readOutput(output);
    assert.deepEqual([sites.map((site) => site.lint), failedTests], [[lint], []], output);
  }
});
