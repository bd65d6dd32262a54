import { deepEqual, equal, ok } from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { AGENT_SOURCES } from "../../perception/events.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";

Deno.test("serve --demo", async (t) => {
  await using tma1 = new Tma1();
  const own = new Recording("claude-code/edit-and-failing-tests");
  await own.deliver(tma1, "transcripts");
  Object.assign(tma1.env, { CLAUDE_CONFIG_DIR: join(tma1.home, ".claude"), TMA1_DATA_DIR: tma1.dataDir });
  const before = readdirSync(tma1.home, { recursive: true });
  await tma1.start(["--demo"]);
  const column = async (sql: string) => (await tma1.query(sql)).map((row: object) => Object.values(row)[0]);

  await t.step("has a month of calls from every agent, and none from the future", async () => {
    deepEqual(await column("SELECT DISTINCT agent_source FROM tma1_llm_calls ORDER BY 1"), AGENT_SOURCES.toSorted());
    const [{ first, last }] = await tma1.query('SELECT min(ts) AS "first", max(ts) AS "last" FROM tma1_llm_calls');
    ok(last <= Date.now() && last - first > 27 * 86_400_000);
  });

  await t.step("has something for every page", async () => {
    const tables =
      "message_blocks tool_calls quota_readings advice build_events external_changes otlp_spans otlp_points";
    for (const table of tables.split(" ")) ok((await column(`SELECT count(*) FROM tma1_${table}`))[0] > 5, table);
    const steps = await column("SELECT DISTINCT event_type FROM tma1_activity");
    for (const step of ["SubagentStart", "PostCompact", "PermissionRequest"]) ok(steps.includes(step), step);
    ok((await column("SELECT DISTINCT kind FROM tma1_sent_findings")).length >= 5);
  });

  await t.step("reads none of the user's transcripts", async () => {
    equal((await tma1.status()).transcripts.files, 0);
    deepEqual(await column("SELECT cwd FROM tma1_sessions WHERE cwd NOT LIKE '/demo/%'"), []);
  });

  await t.step("leaves nothing behind, though a launcher repeats the signal", async () => {
    const folder = JSON.parse(tma1.output.split("\n").find((line) => line.includes('"data"'))!).data;
    ok(existsSync(folder));
    tma1.process!.kill("SIGINT");
    equal((await tma1.stop("SIGTERM"))?.code, 0);
    ok(!existsSync(folder));
    deepEqual(readdirSync(tma1.home, { recursive: true }), before);
  });
});
