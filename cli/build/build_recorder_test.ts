import * as fc from "fast-check";
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { BuildRecorder, type RecorderOptions } from "./build_recorder.ts";
import type { Step } from "./step.ts";

const captured = (name: string) =>
  Deno.readTextFileSync(new URL(`../../tests/fixtures/build_output/${name}.txt`, import.meta.url));
const bytes = (text: string) => new TextEncoder().encode(text);

function start(options: Partial<RecorderOptions> = {}) {
  const steps: Step[] = [];
  const defaults = { cwd: "/code/shop", watch: false, debounceMs: 60_000, keeps: () => true };
  return { steps, recorder: new BuildRecorder({ ...defaults, ...options }, (step) => steps.push(step)) };
}

function record(text: string, options: Partial<RecorderOptions> = {}, exitCode = 1) {
  const { steps, recorder } = start(options);
  recorder.push("stderr", bytes(text));
  recorder.finish(exitCode);
  return steps;
}

const errorsOf = (steps: Step[]) => steps.filter((step) => step.filePath);
const batchesOf = (steps: Step[]) => steps.filter((step) => step.eventType === "output" && !step.filePath);
const resultsOf = (steps: Step[]) =>
  steps.filter((step) => step.eventType === "completed").map((step) => step.exitCode);

const ERRORS: Record<string, [place: string, fault: string][]> = {
  tsc: [["src/my cart.ts:2", "TS2322"]],
  tsc7: [["src/my cart.ts:2", "TS2322"]],
  deno: [["src/my cart.ts:2", "TS2322"]],
  vite: [["src/main.ts:2", "Unexpected token"]],
  vite6: [["src/main.ts:2", 'Unexpected ";"']],
  vite_import: [["src/main.ts:1", "Could not resolve './nope'"]],
  eslint: [["src/cart.js:2", "'missing' is not defined (no-undef)"]],
  eslint_warning: [],
  cargo: [["src/main.rs:3", "mismatched types"]],
  cargo_test: [["src/main.rs:4", "assertion `left == right` failed"]],
  go: [["cart/cart.go:3", "undefined: missing"]],
  go_panic: [["cart/cart_test.go:5", "nil map"]],
  gcc: [["src/main.c:3", "undeclared"]],
  gcc_fatal: [["src/main.c:1", "nope.h"]],
  gcc_link: [["src/main.c:2", "undefined reference"]],
  pytest: [["tests/test_cart.py:3", "assert (1 + 1) == 3"], ["cart.py:2", "ValueError: no cart"]],
  pytest_short: [["tests/test_cart.py:3", "assert (1 + 1) == 3"], ["cart.py:2", "ValueError: no cart"]],
  pytest_syntax: [["cart.py:1", "SyntaxError"]],
  jest: [["src/cart.test.js:3", "adds: expect(received).toBe(expected)"]],
  vitest: [["src/cart.test.js:4", "expected 2 to be 3"], ["src/cart.js:2", "TypeError: no cart"]],
};

for (const [name, expected] of Object.entries(ERRORS)) {
  Deno.test(`finds the errors of ${name}, and nothing else, with either line ending`, () => {
    for (const text of [captured(name), captured(name).replaceAll("\n", "\r\n")]) {
      const errors = errorsOf(record(text));
      assert.deepEqual(
        errors.map((e) => `${e.filePath}:${e.lineNo}`),
        expected.map(([place]) => `/code/shop/${place}`),
      );
      errors.forEach(({ message }, index) => assert.ok(message?.includes(expected[index]![1]), message));
    }
  });
}

Deno.test("a path is found from a package, a workspace's top, or behind a runner's label", () => {
  using scratch = new ScratchFolder();
  scratch.write({ "cart/cart_test.go": "", "src/main.rs": "", "src/my cart.ts": "" });
  const paths = (text: string, cwd = scratch.root) => errorsOf(record(text, { cwd })).map((error) => error.filePath);
  assert.deepEqual(paths(captured("go_test")), [scratch.path("cart/cart_test.go")]);
  assert.deepEqual(paths(captured("go_test_verbose")), [scratch.path("cart/cart_test.go")]);
  assert.deepEqual(paths(captured("cargo"), scratch.path("cart")), [scratch.path("src/main.rs")]);
  assert.deepEqual(paths(`[web] ${captured("tsc")}`), [scratch.path("src/my cart.ts")]);
});

for (
  const name of [
    "tsc_watch",
    "tsc7_watch",
    "vite_watch",
    "vite_dev",
    "vite6_dev",
    "vitest_watch",
    "jest_watch",
    "nodemon",
    "watchexec",
  ]
) {
  Deno.test(`${name} fails, recovers and fails again`, async () => {
    const { steps, recorder } = start({ watch: true });
    // Jest announces no run, so only the pause after one tells it from the next.
    for (const run of captured(name).split(/(?<=Ran all test suites.*\n)/)) {
      recorder.push("stdout", bytes(run));
      await sleep(250);
    }
    recorder.finish(130);
    assert.deepEqual(resultsOf(steps), [1, 0, 1, 130]);
    assert.deepEqual(steps.filter((step) => step.stream === "exit").map((step) => step.watching), [
      true,
      true,
      true,
      undefined,
    ]);
  });
}

Deno.test("one watcher's success does not hide another's failure", async () => {
  const { steps, recorder } = start({ watch: true });
  for (
    const text of [
      "Found 2 errors. Watching for file changes.",
      "build started...\nbuilt in 9ms.",
      "Found 0 errors. Watching for file changes.",
    ]
  ) {
    recorder.push("stdout", bytes(`${text}\n`));
    await sleep(250);
  }
  recorder.finish(143);
  assert.deepEqual(resultsOf(steps), [1, 0, 143]);
});

Deno.test("text on stderr is no error, but is quoted once the command has failed", () => {
  const text = "Compiling\nError: no such table\n2026/01/02 main.go:12: listening\nbye\n";
  assert.deepEqual(record(text, {}, 0).map((step) => step.severity), ["info", "warning", "info"]);
  assert.equal(record(text).at(-1)?.message, "Error: no such table");
  assert.equal(record("one\ntwo").at(-1)?.message, "two");
});

Deno.test("a line that the filter drops is stored nowhere", () => {
  const steps = record("kept\na.c:1:1: error: private\n", { keeps: (line) => !line.includes("private") });
  assert.deepEqual(steps.map((step) => step.message), [undefined, "kept", "kept"]);
});

Deno.test("lines go in fifties, and a flood keeps its start, its end and a count of the rest", () => {
  const lines = (count: number) => Array.from({ length: count }, (_, index) => `line ${index}\n`).join("");
  assert.deepEqual(batchesOf(record(lines(120))).map((step) => step.message?.split("\n").length), [50, 50, 20]);
  const stored = batchesOf(record(lines(50_000))).flatMap((step) => step.message!.split("\n"));
  assert.deepEqual([stored.length, stored[10_000], stored.at(-1)], [10_051, "[39950 lines not stored]", "line 49999"]);
});

Deno.test("colours and a progress bar's earlier states are not stored, and an endless line is cut", () => {
  const [batch] = batchesOf(record(`\x1b[31m10%\r50%\r\x1b[0mdone\r\n${"x".repeat(1_000_000)}`));
  assert.equal(batch?.message, `done\n${"x".repeat(2_000)}`);
});

Deno.test("where the pipe cuts the output makes no difference", async () => {
  const withoutTimes = (steps: Step[]) => steps.map((step) => ({ ...step, durationMs: 0 }));
  const output = fc.oneof(
    fc.constantFrom(...Object.keys(ERRORS)).map(captured),
    fc.string({ unit: fc.constantFrom("\r", "\n", "é", "界", "a") }),
  );
  await fc.assert(
    fc.property(output, fc.integer({ min: 1, max: 40 }), (text, size) => {
      const { steps, recorder } = start();
      const whole = bytes(text);
      for (let at = 0; at < whole.length; at += size) recorder.push("stderr", whole.subarray(at, at + size));
      recorder.finish(1);
      assert.deepEqual(withoutTimes(steps), withoutTimes(record(text)));
    }),
    { seed: 1 },
  );
});
