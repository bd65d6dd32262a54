/** `scripts/store_fixture.ts` wrote each of these stores. A change to the tables needs a migration that keeps them whole. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { loadSettings } from "../shared/settings.ts";
import { FORMAT_VERSION } from "../store/migrations.ts";
import { Store } from "../store/store.ts";
import { schemaVersion, TABLES } from "../store/tables.ts";
import { Recording } from "./support/recordings.ts";
import { Tma1 } from "./support/server.ts";
import { STORE_FIXTURES, summaryOf, type TableSummary } from "./support/store_fixture.ts";
import { gain } from "./support/tally.ts";

for (let format = 1; format <= FORMAT_VERSION; format++) {
  Deno.test(`a store of format ${format} opens whole, and takes more`, async () => {
    const fixture = join(STORE_FIXTURES, `format-${format}`);
    const written: Record<string, TableSummary> = JSON.parse(readFileSync(`${fixture}.json`, "utf8"));
    await using tma1 = new Tma1();
    tma1.write(".tma1/data/tma1.duckdb", brotliDecompressSync(readFileSync(`${fixture}.duckdb.br`)));

    const store = await Store.open(loadSettings(tma1.env));
    try {
      for (const [table, summary] of Object.entries(written).filter(([table]) => table !== schemaVersion.name)) {
        assert.deepEqual(await summaryOf(store, table, summary.columns.split(" ")), summary, table);
      }
      // It fails for a column that was added with no migration.
      for (const { name, columns } of TABLES) await summaryOf(store, name, columns.map((column) => column.name));
    } finally {
      await store.close();
    }

    await tma1.start();
    assert.deepEqual(await tma1.query("SELECT count(*) AS n FROM tma1_llm_calls"), [{
      n: written.tma1_counted_calls.rows,
    }]);
    assert.match((await tma1.run(["search", "--all-projects", "--days", "36500", "数据库"])).stdout, /Où est/);
    const recording = new Recording("claude-code/subagent");
    const { calls } = await gain(tma1, () => recording.deliver(tma1, "hooks", "otlp", "transcripts"));
    assert.equal(calls, recording.expected.totals.calls);
  });
}
