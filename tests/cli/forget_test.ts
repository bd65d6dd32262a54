import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { clientOf } from "../../proto/client.ts";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { exportOf, keyValues } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { filesHolding, storedRows } from "../support/stored_rows.ts";
import { tally } from "../support/tally.ts";
import { claudeAnswer, claudePath, jsonLines } from "../support/transcript_lines.ts";

const DAY = 24 * 60 * 60_000;
const BOOKKEEPING = ["tma1_transcripts", "tma1_forgotten", "tma1_schema_version", "tma1_prices_applied"];

async function forget(tma1: Tma1, ...args: string[]) {
  if (tma1.process) await tma1.settled();
  return await tma1.succeed("forget", ...args);
}

async function tablesHolding(tma1: Tma1, text: string) {
  const tables = Object.entries(await storedRows(tma1, BOOKKEEPING));
  return tables.filter(([, rows]) => rows.some((row) => row.includes(text))).map(([name]) => name);
}

async function sessionIds(tma1: Tma1): Promise<string[]> {
  return (await tma1.query("SELECT session_id FROM tma1_sessions ORDER BY 1")).flatMap(Object.values);
}

async function hits(tma1: Tma1, query: string) {
  await tma1.settled();
  return (await clientOf(SearchService, tma1.url).search({ query })).sessions.length;
}

/** A prompt and its answer. */
function turn(prompt: string, cwd: string, daysAgo = 0) {
  const line = { timestamp: new Date(Date.now() - daysAgo * DAY).toISOString(), cwd };
  const asked = { type: "user", uuid: crypto.randomUUID(), message: { content: prompt }, ...line };
  return jsonLines(asked, claudeAnswer(`msg_${crypto.randomUUID()}`, 10, 1, line));
}

/** Makes tma1 read a transcript from its start again. */
function reread(tma1: Tma1, sessionId: string) {
  const moved = tma1.write(`.claude/projects/-moved/${sessionId}.jsonl`, "");
  renameSync(join(tma1.home, claudePath(sessionId)), moved);
  return tma1.restart();
}

function projectIn(tma1: Tma1, path: string) {
  tma1.write(join(path, "package.json"), "{}");
  return join(tma1.home, path);
}

Deno.test("forgetting a recorded session leaves none of it, and nothing else changes", async (t) => {
  await using tma1 = await Tma1.start();
  await new Recording("claude-code/edit-and-failing-tests").deliver(tma1, "transcripts", "otlp", "hooks");
  const kept = new Set(await sessionIds(tma1));
  const counts = await tally(tma1);
  const spans = () => tma1.count("opentelemetry_traces");

  for (
    const name of [
      "claude-code/resume-and-compact",
      "claude-code/subagent",
      "codex/resume-fork-subagent",
      "copilot-cli/resume-subagent",
      "openclaw/jsonl-otlp-2026.4",
      "genai/vercel-ai",
      "genai/otel-openai-chat",
    ]
  ) {
    await t.step(name, async () => {
      const recording = new Recording(name);
      const spansBefore = await spans();
      await recording.deliver(tma1, "transcripts", "otlp", "hooks");
      const ids = (await sessionIds(tma1)).filter((id) => !kept.has(id));
      assert.notDeepEqual(await tally(tma1), counts);
      for (const id of ids) await forget(tma1, "--session", id);

      for (const again of [false, true]) {
        if (again) await recording.deliver(tma1, "transcripts", "otlp", "hooks");
        assert.deepEqual(await tally(tma1), counts);
        assert.deepEqual(await sessionIds(tma1), [...kept]);
        // The gateway's own telemetry names no session.
        if (!name.startsWith("openclaw")) assert.equal(await spans(), spansBefore);
        for (const id of ids) assert.deepEqual(await tablesHolding(tma1, id.replace(/.*:/, "")), [], id);
      }
    });
  }
});

Deno.test("tma1 forget", async (t) => {
  await using tma1 = await Tma1.start();
  const hook = (hook_event_name: string, session_id: string, cwd: string, more = {}) =>
    tma1.hook({ hook_event_name, session_id, cwd, ...more });

  await t.step("a session goes from the files, from search, from memory and from what the next was told", async () => {
    const cwd = projectIn(tma1, "shop");
    const prompt = "rename the zanzibar module";
    tma1.write(claudePath("11111111-secret"), turn(prompt, cwd));
    await hook("UserPromptSubmit", "11111111-secret", cwd, { prompt });
    await tma1.settled();
    assert.match(await hook("SessionStart", "next", cwd), /zanzibar/);
    await tma1.run(["export", "backup"]);
    tma1.write(".tma1/data/staging/export-left-behind/part", prompt);
    assert.ok(filesHolding(tma1, "zanzibar").includes("search.sqlite"));
    assert.equal(await hits(tma1, "zanzibar"), 1);

    assert.equal(
      await forget(tma1, "--session", "11111111", "-n"),
      "Would forget 1 session, 1 model call and 2 messages.\n",
    );
    assert.notDeepEqual(await tablesHolding(tma1, "zanzibar"), []);
    assert.equal(await forget(tma1, "--session", "11111111"), "Forgot 1 session, 1 model call and 2 messages.\n");
    assert.equal(await hits(tma1, "zanzibar"), 0);
    assert.deepEqual(filesHolding(tma1, "zanzibar"), []);
    assert.doesNotMatch(await hook("SessionStart", "third", cwd), /zanzibar/);

    await reread(tma1, "11111111-secret");
    assert.equal((await tma1.run(["import", "backup"])).code, 0);
    assert.deepEqual(await tablesHolding(tma1, "zanzibar"), []);
    assert.deepEqual(filesHolding(tma1, "zanzibar"), []);
    assert.deepEqual(await sessionIds(tma1), ["next", "third"]);
  });

  await t.step("a fork keeps what it did itself, and loses its copy", async () => {
    const cwd = projectIn(tma1, "forked");
    const history = turn("the parent's quokka", cwd, 2);
    tma1.write(claudePath("parent"), history);
    const opening = jsonLines({ type: "queue-operation", timestamp: new Date(Date.now() - DAY).toISOString() });
    tma1.write(claudePath("fork"), opening + history + turn("the fork's own", cwd));
    await forget(tma1, "--session", "parent");
    await reread(tma1, "fork");
    assert.deepEqual(await tablesHolding(tma1, "quokka"), []);
    assert.deepEqual(await tma1.query("SELECT session_id FROM tma1_llm_calls"), [{ session_id: "fork" }]);
  });

  await t.step("a project goes with no server, its namesake stays, and later work in it is recorded", async () => {
    const [ours, theirs] = [projectIn(tma1, "a/twin"), projectIn(tma1, "b/twin")];
    tma1.write(claudePath("ours"), turn("ours", ours, 1));
    tma1.write(claudePath("theirs"), turn("theirs", theirs, 1) + turn("passing through", ours, 0.5));
    await tma1.run(["build", "--", Deno.execPath(), "--version"], { cwd: ours });
    assert.ok((await tablesHolding(tma1, ours)).includes("tma1_build_events"));
    await tma1.stop();

    assert.match((await tma1.run(["forget", "--project", "twin"])).stderr, /matches 2 projects.*a.twin.*b.twin/);
    mkdirSync(join(ours, "src"));
    assert.match(await forget(tma1, "--project", "./a/twin/src"), /Forgot 1 session/);
    tma1.write(claudePath("found-later"), turn("also ours", ours, 3));
    await reread(tma1, "theirs");
    assert.deepEqual(await tablesHolding(tma1, ours), []);
    tma1.write(claudePath("new-work"), turn("new work", ours));
    assert.deepEqual(await sessionIds(tma1), ["fork", "new-work", "next", "theirs", "third"]);
  });

  await t.step("a selection that is not clear removes nothing", async () => {
    const before = await sessionIds(tma1);
    const faults = [
      [[], /exactly one/],
      [["--session", "fork", "--before", "1d"], /exactly one/],
      [["--session", "fork", "--session", "next"], /exactly one/],
      [["--session", ""], /No recorded session/],
      [["--session", "the"], /No recorded session/],
      [["--project", "%"], /No recorded project/],
      [["--before", "soon"], /--before cannot be/],
    ] as const;
    for (const [args, cause] of faults) {
      const { code, stderr } = await tma1.run(["forget", ...args]);
      assert.equal(code, 1);
      assert.match(stderr, cause);
    }
    assert.deepEqual(await sessionIds(tma1), before);
  });

  await t.step("a time to come forgets all that there is, and recording goes on", async () => {
    await forget(tma1, "--before", "2999-01-01");
    assert.deepEqual(Object.values(await storedRows(tma1, BOOKKEEPING)).flat(), []);
    await hook("SessionStart", "afterwards", tma1.home);
    assert.deepEqual(await sessionIds(tma1), ["afterwards"]);
  });
});

for (const way of ["forget --before", "TMA1_DATA_TTL"]) {
  Deno.test(`${way} removes what is older, and a session that went on keeps the rest`, async () => {
    await using tma1 = await Tma1.start();
    const cwd = projectIn(tma1, "shop");
    tma1.write(claudePath("ended"), turn("ancient one", projectIn(tma1, "other"), 50));
    tma1.write(claudePath("long"), turn("ancient two", cwd, 40) + turn("recent", cwd, 1));
    const record = (daysAgo: number, note: string) => ({
      timeUnixNano: `${Date.now() - daysAgo * DAY}000000`,
      attributes: keyValues({ note }),
    });
    const logs = exportOf("Logs", "shop", [record(31, "ancient"), record(29, "recent")]);
    await tma1.otlp("logs", logs);
    assert.ok((await tablesHolding(tma1, "ancient")).length >= 3);

    async function check() {
      assert.deepEqual([await tablesHolding(tma1, "ancient"), await hits(tma1, "ancient")], [[], 0]);
      assert.ok(await hits(tma1, "recent"));
      assert.deepEqual(await tablesHolding(tma1, "recent"), [
        "tma1_message_blocks",
        "tma1_typed_prompts",
        "tma1_otlp_logs",
      ]);
      assert.deepEqual(await tma1.query("SELECT DISTINCT project FROM tma1_llm_calls"), [{ project: "shop" }]);
    }
    if (way === "TMA1_DATA_TTL") {
      tma1.env.TMA1_DATA_TTL = "1M";
      await tma1.restart();
    } else await forget(tma1, "--before", "30d");
    await check();

    tma1.write(claudePath("found-later"), turn("ancient three", cwd, 40) + turn("recent", cwd, 1));
    await reread(tma1, "ended");
    await tma1.otlp("logs", logs);
    await check();
    assert.deepEqual(await sessionIds(tma1), ["found-later", "long"]);
  });
}

Deno.test("a TMA1_DATA_TTL that is no length of time stops the start", async () => {
  await using tma1 = new Tma1();
  for (const TMA1_DATA_TTL of ["30", "0d", "1 month"]) {
    assert.match((await tma1.run(["serve"], { env: { TMA1_DATA_TTL } })).stderr, /TMA1_DATA_TTL must be/);
  }
});
