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
