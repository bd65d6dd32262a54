import assert from "node:assert/strict";
import { resolve } from "node:path";
import * as fc from "fast-check";
import { patchedPaths, shellUse } from "./shell_use.ts";

const cwd = resolve("/shop");
const inShop = (files: string[]) => files.map((file) => resolve(cwd, file));

Deno.test("shellUse takes a command that only prints files for a read of them", () => {
  const reads: Record<string, string[]> = {
    "cat src/cart.js": ["src/cart.js"],
    "sed -n '1,200p' 'my file.js'": ["my file.js"],
    "nl -ba a.js | sed -n '10,20p;40,$p'": ["a.js"],
    "cd src && head -n 5 a.js; tail -20 ../b.js 2>/dev/null": ["src/a.js", "b.js"],
    "cat a.js\necho ---\nrg total src && cat a.js é.js": ["a.js", "é.js"],
    "cat $HOME/a.js *.js ~/b.js c.js": ["c.js"],
  };
  for (const [command, files] of Object.entries(reads)) {
    assert.deepEqual(shellUse(command, cwd), { action: "read", paths: inShop(files), command, cwd }, command);
  }
});

Deno.test("shellUse leaves to the shell whatever may write or run something", () => {
  for (
    const command of [
      "npm test | tail -20",
      "cat a.js > b.js",
      "cat <<EOF\nhello\nEOF",
      "cat a.js\nnpm test",
      "sed -i 's/a/b/' a.js",
      "sed -n '1p' -i a.js",
      "sed -n 'w out.js' a.js",
      'cat "$(make name)"',
      "echo done",
      "",
    ]
  ) assert.deepEqual(shellUse(command, cwd), { action: "shell", command, cwd }, command);
});

Deno.test("shellUse knows a search and a patch", () => {
  assert.equal(shellUse("rg -n total src | head -5", cwd).action, "search");
  const { action, paths } = shellUse("cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.js\nEOF", cwd);
  assert.deepEqual({ action, paths }, { action: "edit", paths: inShop(["src/a.js"]) });
});

Deno.test("shellUse accepts any text", async () => {
  const piece = fc.constantFrom("cat", "sed", "-n", " ", "'", '"', "\\", "$", "{", "|", "&", "#", "\n", "a", "*", "cd");
  await fc.assert(
    fc.property(fc.string({ unit: piece }), (command) => shellUse(command, cwd).command === command),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("patchedPaths names every file of a patch, and none that its lines only mention", () => {
  const patch = "*** Update File: a.js\r\n*** Move to: b.js\n+*** Add File: no.js\n*** Delete File: old/c.js\n";
  assert.deepEqual(patchedPaths(patch, cwd), inShop(["a.js", "b.js", "old/c.js"]));
  assert.deepEqual(patchedPaths(patch, undefined), []);
});
