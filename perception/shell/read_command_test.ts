import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readCommand } from "./read_command.ts";

const keys = (line: string) => readCommand(line, "/app").steps.map((step) => `${step.key}${step.masked ? " ?" : ""}`);

Deno.test("readCommand finds the steps that matter, and marks those whose exit code is hidden", () => {
  for (
    const [line, expected] of Object.entries({
      "npm run test 2>&1": ["/app$ npm test"],
      "cd ../lib && A='x y' timeout 5 npx -y tsc -p . >log": ["/lib$ tsc -p ."],
      "tma1 build --tag web -- cargo build": ["/app$ cargo build"],
      "./seed.sh && make && make test": ["/app$ make", "/app$ make test"],
      "make | tee log": ["/app$ make ?"],
      "set -o pipefail; make | tee log": ["/app$ make"],
      "make\nmake test # then | this": ["/app$ make ?", "/app$ make test"],
      "make \\\n  all": ["/app$ make all"],
      "(cd web && pnpm --filter ui exec vitest run)": ["/app/web$ vitest run"],
      "git commit -m 'make; npm test'": [],
      "cat > run.sh <<'END'\nmake\nEND\n./run.sh": ["/app$ ./run.sh"],
      "go test ./... | Select-Object -Last 5": ["/app$ go test ./... ?"],
    })
  ) assert.deepEqual(keys(line), expected, line);
});

Deno.test("readCommand tells lines that may write from those that only look", () => {
  const mayWrite = (line: string) => readCommand(line, "/app").mayWrite;
  for (const line of ["ls 2>&1 >/dev/null", "git -C x diff | head", "sed -n 1p a", "grep '>' a", "sleep 9"]) {
    assert.equal(mayWrite(line), false, line);
  }
  for (const line of ["echo a>b", "sed -i s/a/b/ c", "git checkout .", "find . -delete", "ls | xargs rm", "./fix"]) {
    assert.equal(mayWrite(line), true, line);
  }
});

Deno.test("readCommand takes any text, and a folder changes only its keys", async () => {
  const token = fc.constantFrom(..."'\"\\|&;<>()$#\n ", "<<E", "\nE", "make", "sh -c ", "A=1 ", "timeout ", "-x ");
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 300, size: "max" }), (tokens) => {
      const texts = (cwd: string) => readCommand(tokens.join(""), cwd).steps.map((step) => step.text);
      assert.deepEqual(texts("/app"), texts("C:\\app"));
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("readCommand tells a run without the latest edits from others", () => {
  const reverts = (line: string) => readCommand(line, "/app").reverts;
  for (const git of ["stash", "-C x stash -u", "stash push a.c", "checkout HEAD -- a.c", "restore a.c"]) {
    assert.equal(reverts(`git ${git} && make`), true, git);
    assert.equal(reverts(`make && git ${git}`), false, git);
  }
  for (
    const git of [
      "stash pop",
      "stash list",
      "checkout -b fix",
      "restore --staged a.c",
      "stash && git pull && git stash pop",
    ]
  ) {
    assert.equal(reverts(`git ${git} && make`), false, git);
  }
});
