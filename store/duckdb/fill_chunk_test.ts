import * as fc from "fast-check";
import assert from "node:assert/strict";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { sql } from "../sql.ts";
import { Table } from "../table.ts";
import { DuckDbEngine } from "./engine.ts";

const table = new Table("every_type", ["name"], {
  ts: "time",
  position: "integer",
  name: "text?",
  count: "integer?",
  share: "float?",
  done: "boolean?",
});

Deno.test("rows are read back as they were appended, in any number", async () => {
  using folder = new ScratchFolder();
  const engine = await DuckDbEngine.open(folder.path("."));
  await engine.createTables([table]);
  const maybe = (value) => fc.option(value, { nil: undefined });
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 6 }),
    fc.string({ minLength: 11, maxLength: 14 }),
    fc.constantFrom("", "the same for several rows", "\ud83d", "\ude42", "a\0b"),
  );
  const row = fc.record({
    ts: fc.integer({ min: -1e12, max: 4e12 }),
    name: maybe(text),
    count: maybe(fc.maxSafeInteger()),
    share: maybe(fc.double({ noNaN: true })),
    done: maybe(fc.boolean()),
  });
  const property = fc.asyncProperty(fc.array(row), fc.constantFrom(1, 1, 1, 700), async (some, copies) => {
    const rows = some.flatMap((one) => Array(copies).fill(one)).map((one, position) => ({ ...one, position }));
    await engine.write((writer) => writer.remove(table, sql`TRUE`).then(() => writer.append(table, rows)));
    assert.deepEqual(
      await engine.query(sql`SELECT * FROM ${table} ORDER BY "position"`),
      rows.map((one) => ({ ...one, name: one.name?.toWellFormed() })),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  await assert.rejects(engine.write((writer) => writer.append(table, [{ ts: 0, position: 2 ** 63 }])), /too large/);
  await engine.close();
});
