import * as fc from "fast-check";
import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { readJsonLines } from "./json_lines.ts";
import { MAX_LINE_BYTES } from "./split_lines.ts";

/** Numbers each line, so that lost state or a line read twice shows. */
const numbering = {
  start: () => ({ seen: 0 }),
  parse(line, state) {
    if (line.fail) throw new Error("not what it promised");
    return line.text === undefined ? undefined : [[state.seen++, line.text]];
  },
};

async function read(path, cursor) {
  const total = { events: [], bytes: 0, broken: 0, unknown: 0, cursor };
  for await (const chunk of readJsonLines(numbering, path, cursor)) {
    total.events.push(...chunk.events);
    for (const count of ["bytes", "broken", "unknown"]) total[count] += chunk[count];
    total.cursor = chunk.cursor;
  }
  return total;
}

const linesOf = (...texts) => texts.map((text) => `${JSON.stringify({ text })}\n`).join("");

Deno.test("readJsonLines gives each line once, wherever the writer pauses", async () => {
  using folder = new ScratchFolder();
  const path = folder.path("log.jsonl");
  const texts = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 8 });
  const lineEnd = fc.constantFrom("\n", "\r\n\r\n", "\r");
  const property = fc.asyncProperty(texts, fc.array(fc.nat()), lineEnd, async (texts, pauses, lineEnd) => {
    const content = (lineEnd.length > 1 ? "\ufeff" : "") + linesOf(...texts).replaceAll("\n", lineEnd);
    const bytes = new TextEncoder().encode(content);
    const events = [];
    let cursor;
    for (const end of [...pauses.map((pause) => pause % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]) {
      Deno.writeFileSync(path, bytes.subarray(0, end));
      const step = await read(path, cursor);
      assert.equal(step.broken, 0);
      events.push(...step.events);
      cursor = step.cursor;
    }
    assert.deepEqual(events, [...texts.entries()]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("readJsonLines counts and skips broken, unknown and overlong lines", async () => {
  using folder = new ScratchFolder();
  const overlong = linesOf("x".repeat(MAX_LINE_BYTES));
  folder.write({ "log.jsonl": `${linesOf("a")}{"cut\n{"fail":true}\n{}\nnull\n${overlong}${linesOf("b")}{"half` });
  const { events, broken, unknown } = await read(folder.path("log.jsonl"));
  assert.deepEqual({ events, broken, unknown }, { events: [[0, "a"], [1, "b"]], broken: 4, unknown: 1 });
});

Deno.test("readJsonLines reads only what was appended, and all of a file that was rewritten", async () => {
  using folder = new ScratchFolder();
  const path = folder.path("log.jsonl");
  folder.write({ "log.jsonl": linesOf("a", "b") });
  const { cursor } = await read(path);

  folder.write({ "log.jsonl": linesOf("a", "b", "c") });
  const appended = await read(path, cursor);
  assert.deepEqual([appended.events, appended.bytes], [[[2, "c"]], linesOf("c").length]);
  for (const texts of [["a"], ["a", "x", "c"]]) {
    folder.write({ "log.jsonl": linesOf(...texts) });
    assert.deepEqual((await read(path, cursor)).events, [...texts.entries()]);
  }
});

Deno.test("readJsonLines reads a zstd file, once", async () => {
  using folder = new ScratchFolder();
  const path = folder.path("log.jsonl.zst");
  Deno.writeFileSync(path, zstdCompressSync(linesOf("a", "b")));
  const { events, cursor } = await read(path);
  assert.deepEqual(events, [[0, "a"], [1, "b"]]);
  assert.deepEqual((await read(path, cursor)).events, []);
});
