import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../../tests/support/server.ts";
import { Finder } from "./finder.ts";

Deno.test("a file made before its new folder is watched is found by the next search", async () => {
  const home = Deno.realPathSync(Deno.makeTempDirSync());
  const [projects, folder] = [join(home, ".claude/projects"), join(home, ".claude/projects/shop")];
  mkdirSync(projects, { recursive: true });
  const seen = new Set();
  const finder = new Finder(({ path }) => seen.add(path), { HOME: home });
  try {
    finder.findRoots({ watch: true });
    mkdirSync(folder);
    writeFileSync(join(folder, "first.jsonl"), "");
    await eventually(() => seen.size === 1);
    // With no await from here on, no watch can be what tells of it.
    writeFileSync(join(folder, "second.jsonl"), "");
    finder.searchUnwatched();
    assert.ok(seen.has(join(folder, "second.jsonl")));
  } finally {
    finder.close();
    Deno.removeSync(home, { recursive: true });
  }
});
