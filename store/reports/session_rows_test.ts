import assert from "node:assert/strict";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { eventually } from "../../tests/support/server.ts";
import { DuckDbEngine } from "../duckdb/engine.ts";
import { sql } from "../sql.ts";
import { Table } from "../table.ts";
import { sessionRows } from "./session_rows.ts";

Deno.test("a session's span never hides a row, whenever that was written", async () => {
  using folder = new ScratchFolder();
  const notes = new Table("notes", ["sessionId"], { ts: "time", sessionId: "text" });
  const engine = await DuckDbEngine.open(folder.root);
  await engine.createTables([notes]);
  const add = (sessionId: string, ts: number, meanwhile = () => {}) =>
    engine.write((writer) => writer.append(notes, [{ sessionId, ts }]).then(meanwhile));
  const times = async (...ids: string[]) =>
    (await engine.query(sql`SELECT ts FROM ${sessionRows(notes, ids, engine)} ORDER BY ts`)).map(({ ts }) => ts);

  await add("a", 500);
  await add("a", 900, () => assert.equal(engine.spanOf(notes, ["a"]), undefined));
  assert.deepEqual(await eventually(() => engine.spanOf(notes, ["a"])), { earliest: 500, latest: 900 });
  await Promise.all([add("a", 99.6), add("b", 2000.6), engine.releaseMemory()]);
  assert.deepEqual(await times("a"), [100, 500, 900]);
  assert.deepEqual(await times("b", "a", "nobody"), [100, 500, 900, 2001]);
  assert.deepEqual(await times("nobody"), []);
  await engine.close();
});
