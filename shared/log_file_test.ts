import assert from "node:assert/strict";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { appendToLog } from "./log_file.ts";

Deno.test("appendToLog keeps the newest lines, in two files of bounded size", () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "tma1-log-"));
  const path = join(folder.path, "log");
  for (let line = 0; line < 220; line++) appendToLog(path, `${line} ${"x".repeat(100_000)}`);

  assert.equal([...Deno.readDirSync(folder.path)].length, 2);
  const kept = Deno.readTextFileSync(`${path}.1`) + Deno.readTextFileSync(path);
  assert.ok(kept.length < 11e6);
  const numbers = kept.trimEnd().split("\n").map((line) => parseInt(line));
  assert.deepEqual(numbers, numbers.map((_, at) => 220 - numbers.length + at));
});
