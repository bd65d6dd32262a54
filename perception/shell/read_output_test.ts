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
