/** The wire client against real PostgreSQL, whose zone is neither UTC nor this process's. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StoreUnavailable } from "../../store/engine.ts";
import { externalAddress } from "../../store/greptimedb/address.ts";
import { GreptimeEngine } from "../../store/greptimedb/engine.ts";
import { Wire } from "../../store/greptimedb/wire.ts";
import { isIn } from "../../store/dialect.ts";
import { mergeRows } from "../../store/merge_rows.ts";
import { raw, sql } from "../../store/sql.ts";
import { type RowOf, Table } from "../../store/table.ts";
import { Ports } from "./support/ports.ts";
import { PASSWORD, PostgreSql } from "./support/postgresql.ts";

const things = new Table("things", ["name"], {
  ts: "time",
  name: "text",
  note: "longText?",
  amount: "integer?",
  share: "float?",
  done: "boolean?",
  seenAt: "nanos?",
});
type Thing = RowOf<typeof things>;
const BLANK = { note: undefined, amount: undefined, share: undefined, done: undefined, seenAt: undefined };

Deno.test("the wire client", async (t) => {
  await using postgresql = await PostgreSql.start();
  await postgresql.createDatabase("wire", [things]);
  await using ports = await new Ports(postgresql.port).open();
  const address = externalAddress({ databaseUrl: ports.env("wire").TMA1_DATABASE_URL });
  const engine = new GreptimeEngine(address);
  const stored = () => engine.query<Thing>(sql`SELECT * FROM ${things} ORDER BY ts`);
  const reset = (rows: Thing[]) =>
    engine.write((writer) => writer.remove(things, sql`TRUE`).then(() => writer.append(things, rows)));

  await t.step("gives back every value as it was written", async () => {
    const sign = fc.constantFrom("'", "''", "\\", "\\'", "$1", '"', ";--", "\r\n", "é", "数", "😀", "a", " ", "NULL");
    const text = fc.string({ unit: sign });
    const row = fc.record({
      ts: fc.integer({ min: 0, max: 4e12 }),
      name: text,
      note: fc.option(text, { nil: undefined }),
      amount: fc.option(fc.maxSafeInteger(), { nil: undefined }),
      share: fc.option(fc.double().filter((share) => !Object.is(share, -0)), { nil: undefined }),
      done: fc.option(fc.boolean(), { nil: undefined }),
    });
    await fc.assert(
      fc.asyncProperty(row, async (written) => {
        await reset([written]);
        const found = await engine.query(
          sql`SELECT * FROM ${things} WHERE name = ${written.name} AND ts = ${new Date(written.ts)}`,
        );
        assert.deepEqual(found, [{ ...BLANK, ...written }]);
      }),
      { seed: 6, numRuns: 100 },
    );
  });

  await t.step("sends two apostrophes as bytes, because GreptimeDB would make one of them", async () => {
    let sent = "";
    ports.cutAt = (data) => !(sent += data);
    assert.deepEqual(await engine.query(sql`SELECT ${"x = ''"} AS code`), [{ code: "x = ''" }]);
    assert.ok(!sent.includes("''") && sent.includes("\\x78203d202727"));
    ports.cutAt = undefined;
  });

  await t.step("keeps times in UTC", async () => {
    const zone = Deno.env.get("TZ");
    Deno.env.set("TZ", "America/New_York");
    assert.notEqual(new Date(0).getHours(), 0);
    // New York's clocks skip this time of day.
    const ts = Date.parse("2026-03-08T02:30:00.123Z");
    await reset([{ ts, name: "a", seenAt: BigInt(ts) * 1_000_000n + 456_000n }]);
    assert.deepEqual(await postgresql.query("wire", "SELECT ts::text, seen_at::text FROM things"), [
      { ts: "2026-03-08 02:30:00.123", seen_at: "2026-03-08 02:30:00.123456" },
    ]);
    assert.deepEqual(await stored(), [{ ...BLANK, ts, name: "a", seenAt: ts + 0.456 }]);
    zone === undefined ? Deno.env.delete("TZ") : Deno.env.set("TZ", zone);
  });

  await t.step("takes more values than one statement can bind", async () => {
    const names = Array.from({ length: 70_000 }, (_, index) => `n${index}`);
    await reset(names.slice(-11_000).map((name, ts) => ({ ts, name })));
    const counted = await engine.query(sql`SELECT count(*) AS n FROM ${things} WHERE ${isIn(sql`name`, names)}`);
    assert.deepEqual(counted, [{ n: 11_000 }]);
  });

  await t.step("loses no row when cut off while replacing it, and doubles none once that is tried again", async () => {
    await reset([{ ts: 9, name: "a", note: "kept" }]);
    const merge = () =>
      engine.write((writer) =>
        mergeRows(writer, things, [{ ts: 5, name: "a" }], (a, b) => ({ ...a, ts: Math.min(a.ts, b.ts) }))
      );
    for (const step of ["INSERT", "DELETE"]) {
      ports.cutAt = (sent) => sent.includes(step);
      await assert.rejects(merge(), StoreUnavailable);
      assert.equal((await stored())[0]?.note, "kept");
    }
    ports.cutAt = undefined;
    await merge();
    assert.deepEqual(await stored(), [{ ...BLANK, ts: 5, name: "a", note: "kept" }]);
  });

  await t.step("tells a faulty statement from a server that is away, and connects again", async () => {
    await assert.rejects(engine.query(sql`SELEC 1`), (error) => !(error instanceof StoreUnavailable));
    await ports.close();
    const failures = await Promise.allSettled(Array.from({ length: 20 }, () => engine.ping()));
    assert.ok(failures.every((one) => one.status === "rejected" && one.reason instanceof StoreUnavailable));
    await ports.open();
    await Promise.all(Array.from({ length: 20 }, () => engine.ping()));
  });

  await t.step("tells a scan that failed from a statement that cannot be planned, which share a code", async () => {
    const failing = (message: string) =>
      engine.query(raw(`DO $$ BEGIN RAISE EXCEPTION '${message}' USING ERRCODE = 'P0000'; END $$`));
    await assert.rejects(failing("Resources exhausted: Failed to allocate 1.0 MB"), StoreUnavailable);
    await assert.rejects(failing("Failed to plan SQL: No field named x"), { name: "PostgresError", code: "P0000" });
  });

  await t.step("stops waiting for a server that does not answer", async () => {
    const wire = new Wire(address);
    await assert.rejects(wire.run({ text: "SELECT pg_sleep(600)", parameters: [] }, 50), /no answer/);
    assert.deepEqual(await wire.run({ text: "SELECT 1 AS one", parameters: [] }), [{ one: 1 }]);
    await wire.close();
  });

  await t.step("uses TLS, and checks the certificate unless told not to", async () => {
    const encrypted = async (host: string, options: string) => {
      const databaseUrl = `postgres://tma1:${encodeURIComponent(PASSWORD)}@${host}:${postgresql.port}/wire?${options}`;
      const wire = new Wire(externalAddress({ databaseUrl }));
      const text = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
      return (await wire.run<{ ssl: boolean }>({ text, parameters: [] }).finally(() => wire.close()))[0]!.ssl;
    };
    const trusted = `sslrootcert=${postgresql.certificate}`;
    assert.equal(await encrypted("127.0.0.1", ""), false);
    assert.equal(await encrypted("127.0.0.1", "sslmode=require"), true);
    assert.equal(await encrypted("localhost", trusted), true);
    await assert.rejects(encrypted("localhost", "sslmode=verify-full"), /Check sslmode and sslrootcert/);
    await assert.rejects(encrypted("127.0.0.1", trusted), /Check sslmode and sslrootcert/);
  });
  await engine.close();
});
