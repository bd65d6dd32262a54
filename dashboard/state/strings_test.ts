import { deepEqual, ok } from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const TEXT = String.raw`("(?:[^"\\\n]|\\.)*")`;
const WORDINGS = new RegExp(String.raw`\w: \[\s*${TEXT},\s*${TEXT},\s*${TEXT},?\s*\]`, "g");

Deno.test("every translation has the placeholders of its English text", () => {
  const root = join(import.meta.dirname!, "..");
  const entries = globSync("**/*strings.ts", { cwd: root })
    .flatMap((path) => [...readFileSync(join(root, path), "utf8").matchAll(WORDINGS)]);
  ok(entries.length > 100);
  for (const [entry, ...texts] of entries) {
    const [english, ...others] = texts.map((text) => new Set(text.match(/\{\w+\}/g)));
    deepEqual(others, [english, english], entry);
  }
});
