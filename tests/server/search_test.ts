import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clientOf } from "../../proto/client.ts";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { ClaudeTranscript } from "../support/claude_transcript.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";

const DAY = 86_400_000;

Deno.test("search", async (t) => {
  await using tma1 = new Tma1();
  const session = (sessionId: string, options = {}) => new ClaudeTranscript(tma1, { sessionId, ...options });
  session("words").prompt("Why does the Checkout time out under load?").answer("The pool was exhausted.");
  session("code")
    .tool("Edit", { file_path: "/shop/src/cart.ts", new_string: 'x;\nparseConfig("a\\b");' }, "\x1b[31mmismatch\x1b[0m")
    .answer("Set max_retry_ms to 100% in C++, with a => b. NOT done * (yet)");
  session("near-misses").answer("max retry ms, 100 of c, src cart ts, exhausted pool, 数据，库");
  session("scripts").prompt(
    "修复数据库连接池的问题。データベース接続 데이터베이스에서 Ошибка ΟΔΟΣ Cafe\u0301 ฐานข้อมูล ⚠️careful 🚀",
  );
  session("own").prompt("hello").prompt("<tma1-context>\nproject: zebra\n</tma1-context>")
    .tool("mcp__tma1__search_sessions", { query: "zebra" }, "zebra found");
  session("passing").tool("Bash", { command: "ls" }, "a.txt walrus.txt");
  session("topic", { daysAgo: 20 }).prompt("Tame the walrus").answer("The walrus is tame.");
  session("old-twin", { daysAgo: 40, cwd: "/srv/other" }).prompt("Feed the otter").resumed().answer("Done: seal");
  session("new-twin", { daysAgo: 1 }).prompt("Feed the otter");
  const crowded = session("crowded").tool("Bash", { command: "true" }, "needle-eye");
  for (let count = 0; count < 60; count++) crowded.answer(`needle eye ${count} hay.stack`);
  const bulky = session("bulky");
  for (let count = 0; count < 12; count++) bulky.answer(`${"filler ".repeat(4000)}walnut${count}`);
  const fork = new Recording("copilot-cli/interactive-compact-fork");
  await fork.deliver(tma1, "transcripts");
  await tma1.start();
  await tma1.settled();

  const client = clientOf(SearchService, tma1.url);
  const search = (query: string, request = {}) => client.search({ query, ...request });
  const claude = { filter: { agentSource: "claude_code" } };
  const found = async (query: string, request: object = claude) => {
    const { matchMode, sessions } = await search(query, request);
    return [matchMode, ...sessions.map(({ head }) => head.sessionId)].join(" ");
  };
  const CASES = {
    "load CHECKOUT": "term words",
    "checkout pool": "substring",
    '"pool was exhausted"': "term words",
    '"exhausted pool"': "term near-misses",
    "max_retry_ms": "term code",
    "retry_ms": "term code",
    "src/cart.ts": "term code",
    'parseconfig("a\\b")': "term code",
    "mismatch": "term code",
    "100%": "term code",
    "c++": "term code",
    "=>": "term code",
    "NOT * (yet)": "term code",
    "new_string": "substring",
    "check*": "substring",
    '"': "term code",
    "'; DROP TABLE x; --": "substring",
    "heckou": "substring words",
    "seConf": "substring code",
    "x_retry_m": "substring code",
    "rc/car": "substring code",
    "数据库": "term scripts",
    "连接 修复": "term scripts",
    "ベース": "term scripts",
    "데이터베이스": "term scripts",
    "ошибка οδος CAFÉ": "term scripts",
    "шибк": "substring scripts",
    "ข้อมูล": "term scripts",
    "careful 🚀": "term scripts",
    "alnut11": "substring bulky",
    "zebra": "substring",
    "needle-eye": "term crowded",
  };
  async function checkCases() {
    for (const [query, expected] of Object.entries(CASES)) assert.equal(await found(query), expected, query);
  }

  await t.step("matches words, phrases, identifiers, punctuation and any script", checkCases);

  await t.step("ranks by relevance, then by recency", async () => {
    assert.equal(await found("walrus"), "term topic passing");
    assert.equal(await found("otter", { filter: { until: Date.now() - DAY / 2 } }), "term old-twin new-twin");
    session("twin-a", { daysAgo: 30 }).prompt("Wash the yak");
    session("twin-b", { daysAgo: 2 }).prompt("Wash the yak");
    await tma1.settled();
    assert.equal(await found("yak"), "term twin-b twin-a");
  });

  await t.step("narrows by time, place and agent, and pages", async () => {
    assert.equal(await found("otter", { filter: { since: Date.now() - 7 * DAY } }), "term new-twin");
    assert.equal(await found("seal", { filter: { since: Date.now() - 7 * DAY } }), "term old-twin");
    assert.equal(await found("otter", { place: "/srv" }), "term old-twin");
    assert.equal(await found("otter", { filter: { agentSource: "codex" } }), "substring");
    assert.equal((await search("walrus", { limit: 1 })).hasMore, true);
    assert.equal(await found("walrus", { limit: 1, offset: 1 }), "term passing");
    assert.equal((await search("walrus", { limit: 1, offset: 1 })).hasMore, false);
  });

  await t.step("counts hits and marks them in snippets", async () => {
    const [{ hitCount, moreHits, snippets }] = (await search("eye needle", { snippetLimit: 2 })).sessions;
    assert.deepEqual([hitCount, moreHits, snippets.length], [61, false, 2]);
    const [{ text, highlights }] = snippets;
    assert.deepEqual(highlights.map(({ start, end }) => text.slice(start, end)), ["needle", "eye"]);
    assert.equal((await search("hay.stack")).sessions[0].moreHits, true);
  });

  await t.step("finds what a fork repeats only in its parent", async () => {
    const [{ content }] = await tma1.query(
      "SELECT content FROM tma1_messages WHERE agent_source = 'copilot_cli' AND author = 'person' ORDER BY ts LIMIT 1",
    );
    assert.equal((await search(content, { filter: { agentSource: "copilot_cli" } })).sessions.length, 1);
  });

  await t.step("refuses an empty or endless query", async () => {
    await assert.rejects(search(" \n"), /query is empty/);
    await assert.rejects(search("a ".repeat(501)), /at most 1000 characters/);
  });

  const index = join(tma1.dataDir, "data", "search.sqlite");
  await t.step("an index that is behind the store catches up", async () => {
    await tma1.stop();
    copyFileSync(index, `${index}.before`);
    await tma1.start();
    crowded.answer("A late narwhal");
    await tma1.settled();
    assert.equal(await found("narwhal"), "term crowded");
    await tma1.stop("SIGKILL");
    copyFileSync(`${index}.before`, index);
    rmSync(join(tma1.home, ".claude"), { recursive: true });
    await tma1.start();
    await tma1.settled();
    assert.equal(await found("narwhal"), "term crowded");
    assert.equal((await search("needle")).sessions[0].hitCount, 61);
  });

  for (
    const [fault, spoil] of Object.entries({
      deleted: rmSync,
      damaged: (path) => writeFileSync(path, "x".repeat(9999)),
    })
  ) {
    await t.step(`a ${fault} index is made anew, and search is right meanwhile`, async () => {
      spoil(index);
      await checkCases();
      await tma1.settled();
      assert.ok(readFileSync(index, "latin1").includes("narwhal"));
      await checkCases();
    });
  }
});
