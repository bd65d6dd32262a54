/** Export, import and forget over the wire client, with PostgreSQL in GreptimeDB's place. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { OF_ONE_MACHINE, storedRows } from "../support/stored_rows.ts";
import { Ports } from "./support/ports.ts";
import { PostgreSql } from "./support/postgresql.ts";

/** Here only a `nanos` column is cast, and GreptimeDB gives it in its own unit. */
const AS_GREPTIMEDB = `
  CREATE OR REPLACE FUNCTION to_millis(timestamp) RETURNS bigint IMMUTABLE RETURN extract(epoch FROM $1) * 1000000000;
  CREATE FUNCTION later(text, text) RETURNS text IMMUTABLE RETURN $2;
  CREATE AGGREGATE last_value(text) (sfunc = later, stype = text);
  ALTER DATABASE shared SET search_path = shared, pg_catalog`;

/** PostgreSQL keeps microseconds. */
async function rowsToTheMs(tma1: Tma1) {
  const tables = await storedRows(tma1, OF_ONE_MACHINE);
  const cut = (row: string) =>
    row.replace(/(?<= \d\d:\d\d:\d\d)\.?(\d*)"/g, (_, part) => `.${part.padEnd(3, "0").slice(0, 3)}"`);
  return Object.values(tables).map((rows) => rows.map(cut).sort());
}

Deno.test("a history goes into an external database, comes back the same, and is forgotten there", async () => {
  await using postgresql = await PostgreSql.start();
  await postgresql.createDatabase("shared");
  await postgresql.query("shared", AS_GREPTIMEDB);
  await using ports = await new Ports(postgresql.port).open();
  await using external = await Tma1.start(ports.env("shared"));
  await using source = await Tma1.start();
  await using target = await Tma1.start();
  async function run(tma1: Tma1, ...args: string[]) {
    const { code, stdout, stderr } = await tma1.run(args);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  const count = async (table: string) =>
    Number((await postgresql.query("shared", `SELECT count(*) FROM ${table}`))[0]!.count);

  const recording = new Recording("claude-code/subagent");
  await recording.deliver(source, "transcripts", "otlp");
  await source.settled();
  await run(source, "export", "out");
  await run(external, "import", join(source.home, "out"));
  await run(external, "import", join(source.home, "out"));
  await run(external, "export", "out");
  await run(target, "import", join(external.home, "out"));
  assert.deepEqual(await rowsToTheMs(target), await rowsToTheMs(source));

  const [{ id }] = await source.query("SELECT session_id AS id FROM tma1_sessions");
  await run(external, "forget", "--session", id);
  await recording.deliver(external, "transcripts", "otlp");
  await external.settled();
  for (const table of ["sessions", "counted_calls", "message_blocks", "otlp_logs", "otlp_spans", "otlp_points"]) {
    assert.equal(await count(`tma1_${table}`), 0, table);
  }

  await new Recording("genai/vercel-ai").deliver(external, "otlp");
  assert.doesNotMatch(await run(external, "forget", "--before", "0h"), /Forgot 0/);
  assert.equal(await count("tma1_otlp_spans"), 0);
});
