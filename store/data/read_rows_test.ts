import assert from "node:assert/strict";
import { DuckDbEngine } from "../duckdb/engine.ts";
import { Table } from "../table.ts";
import { PAGE_ROWS, pagesOf } from "./read_rows.ts";

Deno.test("pages give each row once and to the nanosecond, also where rows share an instant", async () => {
  const folder = Deno.makeTempDirSync();
  const engine = await DuckDbEngine.open(folder);
  const table = new Table("readings", ["name"], { ts: "nanos", name: "text", note: "text?" });
  const rows = Array.from({ length: 2.5 * PAGE_ROWS }, (_, at) => (
    { ts: 1_800_000_000_000_000_001n + BigInt(Math.floor(at / 7)), name: String(at), note: undefined }
  ));
  await engine.createTables([table]);
  await engine.write((writer) => writer.append(table, rows.toReversed()));

  const pages = await Array.fromAsync(pagesOf(engine, table));
  assert.equal(pages.length, 3);
  assert.deepEqual((pages.flat() as typeof rows).sort((a, b) => Number(a.name) - Number(b.name)), rows);
  await engine.close();
  Deno.removeSync(folder, { recursive: true });
});
