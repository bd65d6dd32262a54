import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../shared/settings.ts";
import { QueryError } from "../../store/published/query_result.ts";
import { sql } from "../../store/sql.ts";
import { Store } from "../../store/store.ts";
import { UserSql } from "./user_sql.ts";

Deno.test("a user's statement", async (t) => {
  const home = Deno.makeTempDirSync();
  const store = await Store.open(loadSettings({ HOME: home, TMA1_DATA_DIR: home }));
  const userSql = new UserSql(store, 4);
  const record = (sessionId: string) =>
    store.write({ events: [{ kind: "session", ts: 1, agentSource: "codex", sessionId }] });
  await record("kept");
  // The one folder that the engine itself may read and write.
  const staging = join(home, "data", "staging");
  const file = join(staging, "private.csv");
  Deno.mkdirSync(staging, { recursive: true });
  Deno.writeTextFileSync(file, "word\nhush-hush\n");

  const state = async () => [
    await store.query(sql`SELECT session_id FROM tma1_sessions`),
    await store.query(sql`SELECT table_name FROM information_schema.tables ORDER BY 1`),
    await store.query(sql`SELECT name, value FROM duckdb_settings() ORDER BY 1`),
    readdirSync(staging),
  ];
  const untouched = await state();

  const FORBIDDEN = [
    "DELETE FROM tma1_sessions",
    "COMMIT; DELETE FROM tma1_sessions",
    "SELECT 1; DELETE FROM tma1_sessions",
    "SELECT 1; SELECT 2",
    "SHOW TABLES; DROP TABLE tma1_sessions",
    "WITH a AS (SELECT 1) INSERT INTO tma1_sessions SELECT * FROM tma1_sessions",
    "WITH gone AS (DELETE FROM tma1_sessions RETURNING *) SELECT * FROM gone",
    "UPDATE tma1_model_pricing SET input_price = 0",
    "EXPLAIN ANALYZE DELETE FROM tma1_sessions",
    "CREATE TABLE made AS SELECT 1",
    "SET GLOBAL TimeZone = 'Asia/Tokyo'",
    "CHECKPOINT",
    "CALL checkpoint()",
    "PRAGMA database_list",
    "DETACH store",
    `ATTACH '${join(staging, "other.duckdb")}'`,
    `COPY tma1_sessions TO '${join(staging, "out.csv")}'`,
    "SELECT * FROM checkpoint()",
    "SELECT * FROM query('SELECT 1')",
    "SELECT * FROM duckdb_settings()",
    "SELECT current_setting('temp_directory')",
    `SELECT * FROM '${file}'`,
    `FROM "${file}"`,
    `DESCRIBE "${file}"`,
    `DESCRIBE SELECT * FROM read_csv('${file}')`,
    `SUMMARIZE '${file}'`,
    `SELECT (SELECT content FROM system.main."READ_TEXT"('${file}'))`,
    `SELECT * FROM range((SELECT count(*) FROM glob('${staging}/*')))`,
    `SELECT 1\0; DELETE FROM tma1_sessions`,
  ];

  await t.step("may read, in any form", async () => {
    for (
      const text of [
        "WITH s AS (SELECT session_id FROM tma1_sessions) SELECT * FROM s",
        "/* DELETE; */ (select session_id from TMA1_SESSIONS where 'x; DROP' <> '') ; -- ; DELETE",
        "SELECT session_id FROM tma1_sessions, range(1)",
      ]
    ) assert.deepEqual((await userSql.run(text)).rows, [["kept"]], text);
    assert.deepEqual((await userSql.run("show tables like 'tma1_sess%'")).rows, [["tma1_sessions"]]);
    assert.deepEqual((await userSql.run("DESC TABLE tma1_sessions")).rows[0], ["ts", "TimestampMillisecond"]);
    const listed = await userSql.run("SELECT 1 FROM information_schema.tables WHERE table_name = 'opentelemetry_logs'");
    assert.equal(listed.rows.length, 1);
  });

  await t.step("may not write, reach a file or change a setting", async () => {
    for (const text of FORBIDDEN) {
      await assert.rejects(userSql.run(text), { fault: /^(refused|syntax)$/ }, text);
    }
    assert.deepEqual(await state(), untouched);
  });

  await t.step("does none of that however it is spliced, quoted or commented", async () => {
    const glue = [" ", ";", "\n", "\r", "--", "/*", "*/", "'", '"', "$$", "E'\\", "(", ")", "\u00a0", "\u2028"];
    const frames = [
      "SELECT 1 ",
      "SELECT * FROM (",
      "SELECT CAST((",
      ") AS BIGINT)",
      "DESCRIBE ",
      "WITH a AS (",
      ") FROM a",
    ];
    const filler = fc.array(fc.constantFrom(...glue, ...frames), { maxLength: 3 }).map((parts) => parts.join(""));
    let answered = 0;
    await fc.assert(
      fc.asyncProperty(filler, fc.constantFrom(...FORBIDDEN), filler, async (...parts) => {
        const outcome = await userSql.run(parts.join("")).then(({ rows }) => (answered++, String(rows)), (error) => {
          assert.ok(error instanceof QueryError);
          return error.message;
        });
        assert.doesNotMatch(outcome, /hush-hush/);
      }),
      { seed: 7, numRuns: 1000 },
    );
    assert.ok(answered > 0);
    assert.deepEqual(await state(), untouched);
  });

  await t.step("is cut at the row cap and at the size cap", async () => {
    const { rows, truncated } = await userSql.run("SELECT * FROM range(10)", 3);
    assert.deepEqual([rows.length, truncated], [3, true]);
    assert.equal((await userSql.run("SELECT * FROM range(3)", 3)).truncated, false);
    const wide = await userSql.run("SELECT repeat('x', 100000) FROM range(400)");
    assert.ok(wide.truncated && wide.rows.length < 400);
    await assert.rejects(userSql.run("SELECT repeat('x', 2000000000)"), /at most/);
    await assert.rejects(userSql.run(`SELECT 1${" ".repeat(100_000)}`), /at most/);
  });

  await t.step("that fails part-way gives its cause, and no rows", async () => {
    const text = "SELECT CASE WHEN n = 90000 THEN error('late fault') ELSE n END FROM range(99999) t(n)";
    await assert.rejects(userSql.run(text), /late fault/);
  });

  await t.step("that runs away is stopped, and recording and reading go on", async () => {
    const hasty = new UserSql(store, 3, 200);
    const endless = [
      "SELECT count(*) FROM range(1000000000000) t(n) WHERE n % 7 = 9",
      "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r",
    ];
    const stopped = [...endless, ...endless].map((text) => assert.rejects(hasty.run(text), { fault: "deadline" }));
    await Promise.all([record("meanwhile"), ...stopped]);
    assert.deepEqual((await userSql.run("SELECT count(*) FROM tma1_sessions")).rows, [[2]]);
  });

  await t.step("that takes all the memory fails alone, while enough is recorded for checkpoints", async () => {
    let recording = true;
    const greedy = ["list(n) FROM range(1000000000) t(n)", "n, list(n) FROM range(1000000000) t(n) GROUP BY n"]
      .map(async (text) => {
        while (recording) await assert.rejects(userSql.run(`SELECT ${text}`, 1), QueryError);
      });
    const block = {
      kind: "message",
      agentSource: "codex",
      sessionId: "kept",
      messageType: "user",
      author: "person",
    } as const;
    for (let first = 0; first < 14_000; first += 500) {
      const events = Array.from({ length: 500 }, (_, at) => first + at)
        .map((n) => ({ ...block, ts: n, messageId: String(n), position: n, content: String(n).padEnd(6000, " word") }));
      await store.write({ events });
    }
    recording = false;
    await Promise.all(greedy);
    assert.deepEqual((await userSql.run("SELECT count(*) FROM tma1_messages")).rows, [[14_000]]);
  });

  await t.step("that is still running does not keep the store from closing", async () => {
    const running = assert.rejects(userSql.run("SELECT sum(n) FROM range(1000000000000) t(n)"), /stopping/);
    await new Promise((resolve) => setTimeout(resolve, 20));
    await Promise.all([store.close(), running]);
  });
  Deno.removeSync(home, { recursive: true });
});
