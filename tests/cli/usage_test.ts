import assert from "node:assert/strict";
import { generateHistory } from "../../bench/history/generate.ts";
import { Recording } from "../support/recordings.ts";
import { freePort, Tma1 } from "../support/server.ts";
import { claudeAnswer, claudePath, codexLine, codexPath, codexStart, jsonLines } from "../support/transcript_lines.ts";

const MILLION = 1_000_000;

async function text(tma1: Tma1, flags: string, env = {}) {
  const { code, stdout, stderr } = await tma1.run(["usage", ...flags.split(" ").filter(Boolean)], { env });
  assert.equal(code, 0, stderr);
  return stdout;
}

async function json(tma1: Tma1, flags = "", env = {}) {
  return JSON.parse(await text(tma1, `--json ${flags}`, env));
}

async function columns(tma1: Tma1, flags: string, ...names: string[]) {
  return (await json(tma1, flags)).rows.map((row: Record<string, unknown>) => names.map((name) => row[name]));
}

function answer(id: string, timestamp: string, model: string, input: number, line: object = {}) {
  const plain = claudeAnswer(id, input, 0, { timestamp, cwd: "/code/shop", gitBranch: "main", ...line });
  return { ...plain, message: { ...plain.message, model } };
}

Deno.test("tma1 usage with a server", async (t) => {
  await using tma1 = new Tma1();
  const sonnet = "claude-sonnet-4-6";
  tma1.write(
    claudePath("one"),
    jsonLines(
      answer("a", "2026-04-09T03:30:00Z", sonnet, MILLION),
      answer("b", "2026-04-09T12:00:00Z", sonnet, 2 * MILLION, { gitBranch: "=fix" }),
      answer("c", "2026-04-09T12:01:00Z", sonnet, MILLION, { agentId: "scout", isSidechain: true }),
    ),
  );
  tma1.write(
    claudePath("two"),
    jsonLines(answer("d", "2026-05-01T00:00:00Z", "alpha-2", MILLION, { cwd: "/code/blog" })),
  );
  tma1.write(claudePath("three"), jsonLines(answer("e", "2026-03-09T03:30:00Z", "claude-haiku-4-5", MILLION)));
  await tma1.start();

  await t.step("a call belongs to the day that it was in the user's zone", async () => {
    const march = "--since 2026-03 --until 2026-03";
    assert.deepEqual(await columns(tma1, `${march} --timezone America/Los_Angeles`, "day"), [["2026-03-08"]]);
    assert.equal((await json(tma1, march, { TZ: "America/Los_Angeles" })).rows[0].day, "2026-03-08");
    assert.equal((await json(tma1, march, { TZ: "UTC" })).rows[0].day, "2026-03-09");
  });

  await t.step("--since and --until take whole days of that zone, or moments", async () => {
    const calls = async (flags: string) => (await json(tma1, `--timezone America/Los_Angeles ${flags}`)).totals.calls;
    assert.equal(await calls("--since 2026-04-09 --until 20260409"), 2);
    assert.equal(await calls("--since 2026-04-08T20:30 --until 2026-04-09T12:00:30Z"), 2);
    assert.equal(await calls("--until 1969-01-01"), 0);
  });

  await t.step("each grouping splits the same calls", async () => {
    const by = (grouping: string, ...names: string[]) =>
      columns(tma1, `--timezone UTC --by ${grouping}`, ...names, "calls");
    assert.deepEqual(await by("week", "week"), [["2026-03-09", 1], ["2026-04-06", 3], ["2026-04-27", 1]]);
    assert.deepEqual(await by("month,agent", "month", "agent_source"), [
      ["2026-03", "claude_code", 1],
      ["2026-04", "claude_code", 3],
      ["2026-05", "claude_code", 1],
    ]);
    assert.deepEqual(await by("session", "session_id"), [["one", 3], ["three", 1], ["two", 1]]);
    assert.deepEqual(await by("project", "project"), [["shop", 4], ["blog", 1]]);
    assert.deepEqual(await by("branch", "project", "git_branch"), [
      ["shop", "main", 3],
      ["shop", "=fix", 1],
      ["blog", "main", 1],
    ]);
    assert.deepEqual(await by("subagent", "agent_id", "session_id"), [[null, null, 4], ["scout", "one", 1]]);
    assert.deepEqual(await by("model --project shop --agent claude-code --session one", "model"), [[sonnet, 3]]);
  });

  await t.step("an unknown model's tokens count, its cost is unknown and the total partial", async () => {
    const { rows, totals } = await json(tma1, "--by model");
    assert.deepEqual([rows[2].model, rows[2].input_tokens, rows[2].cost_usd], ["alpha-2", MILLION, null]);
    assert.deepEqual([totals.cost_usd, totals.partial, totals.unpriced_models], [13, true, ["alpha-2"]]);
    assert.match(
      await text(tma1, "--by model"),
      /alpha-2 .* unknown\n.*\nTotal .* >\$13\.00\n\nThe total is partial.*alpha-2/,
    );
    assert.doesNotMatch(await text(tma1, "--model alpha-2"), /\$0/);
  });

  await t.step("CSV has the columns of JSON, and no formulas", async () => {
    const [header, ...lines] = (await text(tma1, "--by branch --csv")).trimEnd().split("\n");
    assert.equal(header, Object.keys((await json(tma1, "--by branch")).rows[0]).join());
    assert.match(lines[1]!, /^shop,[^,]+,'=fix,1,0,1,2000000,/);
  });

  await t.step("the user's prices reprice history, everywhere, until they are taken away", async () => {
    const path = tma1.write(".tma1/prices.json", '\ufeff// Ours\r\n{ "alpha-2": { "input": 4, "output": 20, }, }\r\n');
    const { totals } = await json(tma1);
    assert.deepEqual([totals.cost_usd, totals.partial], [17, false]);
    assert.deepEqual(
      await tma1.query(
        `SELECT cost_usd, input_price FROM tma1_llm_calls JOIN tma1_model_pricing ON model = model_pattern
        WHERE model = 'alpha-2'`,
      ),
      [{ cost_usd: 4, input_price: 4 }],
    );

    tma1.write(".tma1/prices.json", '{ "alpha-2": { "input": "4" } }');
    assert.match((await tma1.run(["usage"])).stderr, /"alpha-2.input" in .*prices.json must be a number/);
    Deno.removeSync(path);
    assert.deepEqual(await tma1.query("SELECT sum(cost_usd) AS usd FROM tma1_llm_calls"), [{ usd: 13 }]);
  });

  await t.step("the burn rate is that of the last hour, and a quota its latest reading", async () => {
    tma1.write(claudePath("now"), jsonLines(answer("f", new Date().toISOString(), sonnet, 60_000)));
    const reading = (seconds: number, used_percent: number) =>
      codexLine(seconds, "event_msg", {
        type: "token_count",
        rate_limits: { primary: { used_percent, window_minutes: 300 } },
      });
    tma1.write(codexPath("t"), jsonLines(...codexStart(0, "t"), reading(1, 90), reading(2, 7)));
    await tma1.settled();
    const { burn_rate, quotas: [quota, another] } = await json(tma1);
    assert.deepEqual(burn_rate, { usd_per_hour: 0.18, tokens_per_minute: 1000, partial: false });
    assert.deepEqual([quota.used_percent, another], [7, undefined]);
    assert.match(
      await text(tma1, "--since 2h"),
      /\$0\.18 an hour, 1,000 tokens a minute\.\nQuota, codex primary \(5 h\): 7% used/,
    );
  });

  await t.step("a server on another port that has the store is asked", async () => {
    assert.equal((await json(tma1, "", { TMA1_PORT: String(freePort()) })).totals.calls, 6);
  });

  await t.step("a bad flag is named", async () => {
    const faults = {
      "--by colour": /--by cannot be "colour"/,
      "--by day,week": /both day and week/,
      "--timezone Mars/Olympus": /--timezone cannot be/,
      "--since 2026-02-30": /--since cannot be "2026-02-30"/,
      "--since today --until yesterday": /--since must come before --until/,
      "--agent vim": /--agent cannot be/,
      "--json --csv": /Choose one/,
    };
    for (const [flags, message] of Object.entries(faults)) {
      const { code, stderr } = await tma1.run(["usage", ...flags.split(" ")]);
      assert.equal(code, 1);
      assert.match(stderr, message);
    }
  });
});

Deno.test("tma1 usage with no server", async (t) => {
  await using tma1 = new Tma1();

  await t.step("says so if nothing is recorded", async () => {
    assert.equal(await text(tma1, ""), "No model calls were found.\n");
  });

  const { totals: truth } = generateHistory(tma1.home, 2e6, 7, Date.UTC(2026, 6));
  await t.step("reads the transcripts first, and several at once take turns", async () => {
    for (const { totals } of await Promise.all([json(tma1), json(tma1), json(tma1)])) {
      assert.deepEqual({
        calls: totals.calls,
        inputTokens: totals.input_tokens,
        cacheReadTokens: totals.cache_read_tokens,
        cacheCreationTokens: totals.cache_creation_tokens,
        outputTokens: totals.output_tokens,
      }, truth);
    }
  });

  await t.step("shows failed calls apart, and agrees with a server that starts meanwhile", async () => {
    await new Recording("claude-code/json-mcp-and-api-errors").deliver(tma1, "transcripts");
    const [alone] = await Promise.all([json(tma1), tma1.start()]);
    assert.deepEqual([alone.totals.calls, alone.totals.failed_calls], [truth.calls + 3, 2]);
    assert.deepEqual(await json(tma1), alone);
  });
});
