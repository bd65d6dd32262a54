/** Moving between the engines, and two machines on one database, with DataFusion in GreptimeDB's place. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { snapshot } from "../support/tally.ts";
import { startDataFusion } from "./support/datafusion.ts";
import { Ports } from "./support/ports.ts";

const claude = new Recording("claude-code/subagent");
const codex = new Recording("codex/resume-fork-subagent");
const TIMES = "SELECT CAST(timestamp AS BIGINT) % 1000000 AS nanos FROM opentelemetry_traces ORDER BY timestamp";

Deno.test("a store that moves to a shared database", async (t) => {
  await using dataFusion = await startDataFusion();
  const shared = dataFusion.env("team");
  await using laptop = await Tma1.start({ TMA1_MACHINE_NAME: "laptop" });
  await codex.deliver(laptop, "hooks", "otlp", "transcripts");
  const contents = async (tma1: Tma1) => [await snapshot(tma1), await tma1.query(TIMES)];
  const before = await contents(laptop);
  const hosts = async (tma1: Tma1) =>
    await tma1.query("SELECT host, count(*) AS calls FROM tma1_llm_calls GROUP BY host ORDER BY host");
  const migrate = (tma1: Tma1, to: string, env = shared) => tma1.run(["migrate", "--to", to], { env });

  await t.step("is not copied while its server runs", async () => {
    assert.match((await migrate(laptop, "greptimedb")).stderr, /already using .* Stop it first/);
    await laptop.stop();
  });

  await t.step("is copied whole, after a copy that was cut short, and is itself left as it was", async () => {
    const file = join(laptop.dataDir, "data/tma1.duckdb");
    const bytes = readFileSync(file);
    const url = new URL(shared.TMA1_DATABASE_URL);
    await using ports = await new Ports(Number(url.port)).open();
    ports.cutAt = (sent) => sent.includes('INSERT INTO "tma1_counted_calls"');
    url.port = String(ports.postgresPort);
    const cut = await migrate(laptop, "greptimedb", { ...shared, TMA1_DATABASE_URL: url.href });
    assert.deepEqual([cut.code, /Cannot use GreptimeDB/.test(cut.stderr)], [1, true]);

    const { stdout, stderr } = await migrate(laptop, "greptimedb");
    const { calls } = codex.expected.totals;
    assert.match(stdout, new RegExp(`tma1_counted_calls +${calls} +${calls} +0\\n[^]*Every row arrived`), stderr);
    assert.deepEqual(readFileSync(file), bytes);
    Object.assign(laptop.env, shared);
    await laptop.start();
    assert.deepEqual(await contents(laptop), before);
  });

  await t.step("says how to log in", async () => {
    assert.match((await laptop.run(["status"])).stdout, /GreptimeDB +running\n.*\/dashboard\/\n +Postgres +psql -h /);
  });

  await t.step("is copied back into an empty embedded store", async () => {
    await using fresh = new Tma1({ TMA1_MACHINE_NAME: "laptop" });
    assert.match((await migrate(fresh, "greptimedb")).stderr, /nothing to copy/);
    assert.match((await migrate(fresh, "embedded")).stdout, /Every row arrived/);
    await fresh.start();
    assert.deepEqual(await contents(fresh), before);
  });

  await using desktop = await Tma1.start({ ...shared, TMA1_MACHINE_NAME: "desktop" });
  await t.step("shows each machine what the other recorded", async () => {
    await claude.deliver(desktop, "transcripts");
    await desktop.settled();
    assert.deepEqual(await hosts(laptop), [
      { host: "desktop", calls: claude.expected.totals.calls },
      { host: "laptop", calls: codex.expected.totals.calls },
    ]);
    const usage = await laptop.run(["usage", "--host", "desktop", "--json"]);
    assert.equal(JSON.parse(usage.stdout).totals.calls, claude.expected.totals.calls);
    const [{ session_id, content }] = await laptop.query(`SELECT session_id, content FROM tma1_messages
      WHERE agent_source = 'claude_code' AND author = 'person' ORDER BY ts LIMIT 1`);
    const { stdout, stderr } = await laptop.run([
      "search",
      "--all-projects",
      "--days",
      "36500",
      "--json",
      "--",
      content,
    ]);
    assert.ok(stdout.includes(session_id), stdout + stderr);
  });

  await t.step("loses only one machine's rows to that machine's TTL", async () => {
    desktop.env.TMA1_DATA_TTL = "1s";
    await desktop.restart();
    await desktop.settled();
    assert.deepEqual(await hosts(laptop), [{ host: "laptop", calls: codex.expected.totals.calls }]);
  });
});
