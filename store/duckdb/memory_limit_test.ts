import assert from "node:assert/strict";
import { sql } from "../sql.ts";
import { Table } from "../table.ts";
import { DuckDbEngine } from "./engine.ts";

Deno.test("more long text in one row group than the usual limit holds is stored, across restarts", async () => {
  const folder = Deno.makeTempDirSync();
  const table = new Table("prompts", ["name"], { ts: "time", name: "text", prompt: "longText" });
  for (let first = 0; first < 1500; first += 300) {
    const engine = await DuckDbEngine.open(folder);
    await engine.createTables([table]);
    const rows = Array.from({ length: 300 }, (_, at) => first + at)
      .map((n) => ({ ts: n, name: String(n), prompt: String(n).padEnd(150_000, " word") }));
    await engine.write((writer) => writer.append(table, rows));
    await engine.close();
  }

  const engine = await DuckDbEngine.open(folder);
  await engine.purge();
  const stored = await engine.query(sql`SELECT sum(length(prompt)) AS chars FROM ${table}`);
  assert.deepEqual(stored, [{ chars: 1500 * 150_000 }]);
  await engine.close();
  Deno.removeSync(folder, { recursive: true });
});
