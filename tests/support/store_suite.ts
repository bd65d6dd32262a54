/** Every write and every report, on a store of any engine, held against the embedded store given the same. */
import assert from "node:assert/strict";
import { readExport } from "../../server/read_export.ts";
import { openIndexer } from "../../server/recorder/open_indexer.ts";
import { UserSql } from "../../server/recorder/user_sql.ts";
import { loadSettings } from "../../shared/settings.ts";
import { eraseBefore } from "../../store/data/erase_before.ts";
import { forget } from "../../store/data/forget.ts";
import { pagesOf } from "../../store/data/read_rows.ts";
import { viewsForOtherClients } from "../../store/greptimedb/views.ts";
import { pruneJournal, readJournal } from "../../store/journal.ts";
import { parseOverrides } from "../../store/prices/overrides.ts";
import { PriceList } from "../../store/prices/price_list.ts";
import { reprice } from "../../store/prices/reprice.ts";
import { VIEWS } from "../../store/published/views.ts";
import { search } from "../../store/search/search.ts";
import { sql } from "../../store/sql.ts";
import { Store } from "../../store/store.ts";
import { forgotten, pricesApplied, schemaVersion, TABLES } from "../../store/tables.ts";
import { keyValues } from "./otlp_json.ts";
import { eventually } from "./server.ts";
import { assertAlike } from "./store_alike.ts";
import { fillStore, HOST, METRIC_STATEMENTS, NOW, SEARCHES, STATEMENTS } from "./store_history.ts";
import { argumentsFor, findReports, resultOf } from "./store_reports.ts";

const DAY = 24 * 60 * 60_000;
/** Their rows bear the time at which they were written. */
const STAMPED: readonly unknown[] = [schemaVersion, pricesApplied, forgotten];

export async function openStore(env: Record<string, string> = {}) {
  const dataDir = Deno.makeTempDirSync({ prefix: "tma1-store-" });
  const settings = loadSettings({ HOME: dataDir, TMA1_DATA_DIR: dataDir, TMA1_MACHINE_NAME: HOST, ...env });
  const store = await Store.open(settings);
  const indexer = openIndexer(store, settings, () => false);
  return {
    store,
    indexer,
    async [Symbol.asyncDispose]() {
      await indexer.close();
      await store.close();
      await Deno.remove(dataDir, { recursive: true });
    },
  };
}

/**
 * @param env the variables that choose the store under test. It must be empty.
 * @param hasMetricTables false for a stand-in that lacks GreptimeDB's native ingest.
 */
export async function storeSuite(t: Deno.TestContext, env: Record<string, string>, hasMetricTables = true) {
  await using reference = await openStore();
  await using tested = await openStore(env);
  type Opened = typeof reference;
  async function alike<Result>(ask: (opened: Opened) => Promise<Result>, what: string) {
    const expected = await ask(reference);
    assertAlike(await ask(tested), expected, what);
    return expected;
  }
  const rowsOf = (table: (typeof TABLES)[number]) =>
    alike(async ({ store }) => {
      const rows = (await Array.fromAsync(pagesOf(store, table))).flat()
        .map((row) => STAMPED.includes(table) ? { ...row, ts: 0 } : row);
      return rows.sort((a, b) => table.identityOf(a) < table.identityOf(b) ? -1 : 1);
    }, table.name);
  const sameRows = async () => {
    for (const table of TABLES) await rowsOf(table);
  };

  await t.step("every table is written alike, also when writes come twice", async () => {
    const prices = new PriceList(parseOverrides('{"gpt-5.4": {"input": 1, "output": 2}}', "prices.json"));
    await Promise.all([fillStore(reference.store, false), fillStore(tested.store, true)]);
    await alike(async ({ store }) => {
      await reprice(store.engine, HOST, prices, new AbortController().signal);
      return await store.change((writer, tombstones) => forget(writer, tombstones, { session: "conv-42" }, false));
    }, "a forgotten session");
    for (const table of TABLES) assert.ok((await rowsOf(table)).length > 0, `Nothing is written to ${table.name}.`);
  });

  await t.step("a database server stores every view for its other clients", async () => {
    if (!tested.store.engine.server) return;
    const database = new URL(env.TMA1_DATABASE_URL!).pathname.slice(1);
    const stored = await tested.store.query<{ tableName: string }>(
      sql`SELECT table_name FROM information_schema.tables WHERE table_schema = ${database} AND table_type = 'VIEW'`,
    );
    const views = new Set(Object.keys({ ...VIEWS, ...viewsForOtherClients() }));
    assert.deepEqual([...views.difference(new Set(stored.map(({ tableName }) => tableName)))], []);
  });

  for (const [name, report] of await findReports()) {
    await t.step(`the report ${name}`, async () => {
      let found = false;
      for (const args of await argumentsFor(report, reference.store)) {
        const result = await alike(({ store }) => resultOf(report, store, args), `${name}(${Deno.inspect(args)})`);
        found ||= /[1-9]|[^"]"[,\]}]/.test(
          JSON.stringify(result, (_, value) => value instanceof Map ? [...value] : value),
        );
      }
      assert.ok(found, "It finds nothing, and so proves nothing. Add what it reads to store_history.ts.");
    });
  }

  await t.step("search", async () => {
    for (const { indexer } of [reference, tested]) {
      indexer.start();
      await eventually(() => indexer.pending === 0);
    }
    for (const query of SEARCHES) {
      const { hits } = await alike(async ({ store, indexer }) => {
        const found = await search(store, indexer, { query, scope: {}, offset: 0, limit: 500, snippetLimit: 500 });
        // Only the embedded index knows how close together the words stand, so the order may differ.
        const hits = found.sessions.map(({ sessionId, hitCount }) => `${sessionId} ${hitCount}`).sort();
        return { mode: found.matchMode, hits };
      }, query);
      assert.ok(hits.length > 0, query);
    }
  });

  await t.step("a user's SQL on the published tables", async () => {
    for (const text of [...STATEMENTS, ...hasMetricTables ? METRIC_STATEMENTS : []]) {
      const { rows } = await alike(async ({ store }) => {
        const { rows, truncated } = await new UserSql(store, 1).run(text, 50);
        return { rows, truncated };
      }, text);
      assert.ok(rows.length > 0, text);
    }
  });

  await t.step("a log record with no time is dated by its first receipt, and a retry adds nothing", async () => {
    const used = { "event.name": "codex.sse_event", "conversation.id": "untimed", input_token_count: 7 };
    const records = [{ attributes: keyValues(used) }, { body: { stringValue: "tick" } }];
    const sent = async (logRecords: object[], receivedAt: number) => {
      const resource = { attributes: keyValues({ "service.name": "codex_exec" }) };
      const scopeLogs = [{ scope: { name: "untimed" }, logRecords }];
      const body = new TextEncoder().encode(JSON.stringify({ resourceLogs: [{ resource, scopeLogs }] }));
      const read = await readExport({ signal: "logs", encoding: "json", gzip: false, body, host: HOST });
      assert.ok("batch" in read);
      return { ...read.batch, receivedAt };
    };
    for (const { store } of [reference, tested]) {
      await store.write(await sent(records, NOW), await sent(records, NOW + 1));
      await store.write(await sent(records, NOW + 2), await sent(records.slice(1), NOW + 3));
      assert.deepEqual(
        await store.query(sql`SELECT ts FROM tma1_otlp_logs WHERE scope_name = 'untimed' ORDER BY ts`),
        [NOW, NOW, NOW + 3].map((ts) => ({ ts })),
      );
      assert.deepEqual(await store.query(sql`SELECT ts FROM tma1_call_reports WHERE session_id = 'untimed'`), [{
        ts: NOW,
      }]);
    }
  });

  await t.step("the journal, forgetting a project, and expiry", async () => {
    await alike(async ({ store }) => {
      await pruneJournal(store.engine, HOST, NOW);
      const amount = await store.change((writer, tombstones) =>
        forget(writer, tombstones, { project: "storefront" }, false)
      );
      await store.change((writer) => eraseBefore(writer, NOW - DAY, undefined));
      return [amount, await readJournal(store, HOST, NOW), await store.readPositions()];
    }, "what is left");
    await sameRows();
  });
}
