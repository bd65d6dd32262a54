import assert from "node:assert/strict";
import { buildOptions } from "./build_options.ts";

const parse = (line: string, env = {}) => buildOptions(line.split(" "), env);

Deno.test("the first word that is no flag starts the command, and the rest is the command's", () => {
  const { invocation, tag, watch, command } = parse("--tag web --no-color A=b=c ./bin/tsc --watch -h X=it's");
  const env = { PYTHONUNBUFFERED: "1", A: "b=c" };
  assert.deepEqual(invocation, { program: "./bin/tsc", args: ["--watch", "-h", "X=it's"], env });
  assert.deepEqual([tag, watch, command], ["web", false, "./bin/tsc --watch -h 'X=it'\\''s'"]);
  assert.deepEqual(parse("-- npm test -- -u").invocation.args, ["test", "--", "-u"]);
  assert.equal(parse("./bin/tsc").tag, "tsc");
});

Deno.test("colours are asked for unless the user has said otherwise", () => {
  assert.equal(parse("make").invocation.env.FORCE_COLOR, "1");
  for (const env of [{ NO_COLOR: "1" }, { FORCE_COLOR: "0" }]) {
    assert.equal(parse("make", env).invocation.env.FORCE_COLOR, undefined);
  }
});

Deno.test("times and filters are read as written", () => {
  assert.deepEqual(["500ms", "1.5s", "1m30s"].map((time) => parse(`--debounce ${time} make`).debounceMs), [
    500,
    1_500,
    90_000,
  ]);
  assert.deepEqual(["FAIL x", "ok"].map(parse("--filter-regex (?i)^fail make").keeps), [true, false]);
  assert.deepEqual(["FAIL x", "ok"].map(parse("--filter-regex=^FAIL --filter-invert make").keeps), [false, true]);
});

Deno.test("a mistake is named", () => {
  const mistakes = {
    "--watch A=1": /Name the command/,
    "--wach make": /--wach/,
    "--debounce 2 make": /--debounce must be/,
    "--filter-regex ( make": /--filter-regex: Invalid/,
    "--filter-invert make": /needs --filter-regex/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    assert.throws(() => parse(line), { name: "UserError", message });
  }
});
