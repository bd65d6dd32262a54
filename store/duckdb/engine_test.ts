import assert from "node:assert/strict";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { sql } from "../sql.ts";
import { Table } from "../table.ts";
import { DuckDbEngine } from "./engine.ts";

Deno.test("reads, writes and views go on while memory is released", async () => {
  using folder = new ScratchFolder();
  const notes = new Table("notes", ["text"], { ts: "time", text: "text" });
  const engine = await DuckDbEngine.open(folder.root);
  await engine.createTables([notes]);
  await engine.defineViews({ counted: sql`SELECT count(*) AS notes FROM ${notes}` });
  const count = () => engine.query(sql`SELECT * FROM counted`);
  for (let round = 1; round <= 5; round++) {
    const write = engine.write((writer) => writer.add(notes, [{ ts: 0, text: String(round) }]));
    await Promise.all([write, count(), engine.releaseMemory(), write.then(count)]);
    assert.deepEqual(await count(), [{ notes: round }]);
  }
  await engine.close();
});

Deno.test("a long import loses and doubles no row, and gives the engine its threads back", async () => {
  using folder = new ScratchFolder();
  const notes = new Table("notes", ["id"], { ts: "time", id: "text" });
  const engine = await DuckDbEngine.open(folder.root);
  await engine.createTables([notes]);
  const threads = () => engine.query(sql`SELECT current_setting('threads') AS threads`);
  const before = await threads();
  const count = () => engine.query(sql`SELECT count(*) AS notes FROM ${notes}`);
  await engine.whileImporting(async () => {
    for (let from = 0; from < 500_000; from += 100_000) {
      const ids = Array.from({ length: 100_200 }, (_, index) => String(from + index));
      const write = engine.write(async (writer) => {
        const held = new Set(await writer.perhapsHeld(notes, "id", ids.slice(0, 200)));
        await writer.append(notes, ids.filter((id) => !held.has(id)).map((id) => ({ ts: from, id })));
      });
      await Promise.all([write, count()]);
    }
  });
  assert.deepEqual(await count(), [{ notes: 500_200 }]);
  assert.deepEqual(await threads(), before);
  await engine.close();
});
