import * as fc from "fast-check";
import assert from "node:assert/strict";
import { clipJson, clipText } from "./clip.ts";

Deno.test("clipText keeps to its limit and splits no character", async () => {
  assert.equal(clipText("abcdef", 4), "abc…");
  const property = fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 12 }), (text, max) => {
    const clipped = clipText(text, max);
    assert.ok(clipped.length <= max && clipped.isWellFormed());
    if (text.length <= max) assert.equal(clipped, text);
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("clipJson keeps to its limit, and keeps the short fields beside a long one", async () => {
  assert.equal(clipJson({ content: "x".repeat(9000), path: "/a/b" }, 200).path, "/a/b");
  const property = fc.property(
    fc.jsonValue({ depthSize: "large" }),
    fc.integer({ min: 16, max: 200 }),
    (value, max) => {
      assert.ok(JSON.stringify(clipJson(value, max)).length <= max);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
