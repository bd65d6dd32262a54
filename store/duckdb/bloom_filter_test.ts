import * as fc from "fast-check";
import assert from "node:assert/strict";
import { BloomFilter } from "./bloom_filter.ts";

Deno.test("BloomFilter never denies a text that was added, even past its capacity", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" })), fc.integer({ min: 1, max: 50 }), (texts, capacity) => {
      const filter = new BloomFilter(capacity);
      for (const text of texts) filter.add(text);
      assert.ok(texts.every((text) => filter.mayHave(text)));
    }),
    { seed: 1 },
  );
});

Deno.test("BloomFilter denies nearly all strangers, however like its members they are, also once it has grown", () => {
  const ids = (from: number) => Array.from({ length: 50_000 }, (_, index) => `req_${from + index}`);
  const filter = new BloomFilter(5000);
  for (const id of ids(0)) filter.add(id);
  assert.ok(ids(50_000).filter((id) => filter.mayHave(id)).length < 25);
});
