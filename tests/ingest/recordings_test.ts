/** One suite for every source: each recording must give the totals of the script that made it. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { Recording, type Source } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { gain, snapshot, type Tally } from "../support/tally.ts";

const ALL: Source[] = ["hooks", "otlp", "transcripts"];
const recordings = Recording.all();
/** Their scripts gave a session and a tool call the same ids as in another recording, so they are counted apart. */
const REUSE_IDS = ["genai/vercel-ai-5", "genai/vercel-ai-legacy", "openclaw/sqlite-2026.9"];

type Numbers = Record<string, number>;
type Truth = (
  expected: Recording["expected"],
  sources: Source[],
  mentions: (text: string) => boolean,
) => Partial<Tally>;

const claudeTokens = ({ calls, input, output, cache_read, cache_write_5m, cache_write_1h }: Numbers) => {
  const cacheWrite = cache_write_5m! + cache_write_1h!;
  return { calls, input: input! + cache_read! + cacheWrite, cacheRead: cache_read, cacheWrite, output };
};
const nestedTokens = ({ calls, input, cached_input, cache_write_input, output }: Numbers) => (
  { calls, input, cacheRead: cached_input, cacheWrite: cache_write_input, output }
);
const namedTokens = ({ input_total, cache_read, cache_write, output }: Numbers) => (
  { input: input_total, cacheRead: cache_read, cacheWrite: cache_write, output }
);
const inSpans = ({ usage_spans, usage_spans_with_error: failedCalls, ...tokens }: Numbers) => (
  { calls: usage_spans! - failedCalls!, failedCalls, ...namedTokens(tokens) }
);

/** What each agent's files hold. Whatever a source lacks is named here, and in docs/counting.md. */
const TRUTHS: Record<string, Truth> = {
  claude_code({ totals, tool_calls, tool_failures, launches, api_errors }, sources, mentions) {
    const prompts = launches.filter(({ prompt }: { prompt: string }) => !prompt.startsWith("/")).length;
    const told = { prompts, tools: tool_calls.total, failedTools: tool_failures.total };
    // Claude Code reports only some of the requests that fail in a row.
    const failedCalls = api_errors.filter(({ request_id }: Record<string, string>) => mentions(request_id!)).length;
    return { ...claudeTokens(totals), ...sources.includes("transcripts") && told, failedCalls };
  },

  codex({ totals, totals_in_rollouts, tools, user_prompts, code_mode_wrapper_calls }, sources) {
    const logged = sources.includes("otlp");
    // A patch that does not apply in code mode has no item in the rollout.
    const unseen = logged || code_mode_wrapper_calls === 0
      ? 0
      : tools.list.filter(({ tool, failed }: Record<string, unknown>) => tool === "apply_patch" && failed).length;
    return {
      ...nestedTokens(logged ? totals : totals_in_rollouts),
      failedCalls: 0,
      tools: tools.calls - unseen,
      failedTools: tools.failures - unseen,
      prompts: sources.includes("transcripts") ? user_prompts : 0,
    };
  },

  copilot_cli({ totals, by_purpose, tools, user_prompts }, sources) {
    const read = sources.includes("transcripts");
    // A compaction has no span.
    const counted = Object.entries(totals as Numbers)
      .map(([name, count]) => [name, count - (read ? 0 : by_purpose.compaction?.[name] ?? 0)]);
    return {
      ...nestedTokens(Object.fromEntries(counted)),
      failedCalls: 0,
      tools: tools.calls,
      failedTools: tools.failures,
      prompts: read ? user_prompts : 0,
    };
  },

  openclaw({ totals, in_otlp, turns }, sources) {
    if (!sources.includes("transcripts")) return inSpans(in_otlp);
    const { calls, failed_calls: failedCalls, tool_calls: tools, failed_tool_calls: failedTools } = totals;
    return {
      calls: calls - failedCalls,
      failedCalls,
      tools,
      failedTools,
      prompts: turns,
      ...namedTokens(totals.tokens),
    };
  },

  genai({ totals, in_otlp, notes }) {
    const note = notes.join();
    // Each run has one request that is a tool's answer, and one prompt for each of the others.
    const prompts = /no (message )?text/.test(note) ? 0 : in_otlp.usage_spans - totals.tool_calls;
    return {
      ...inSpans(in_otlp),
      prompts,
      tools: note.includes("no tool calls") ? 0 : totals.tool_calls,
      failedTools: 0,
    };
  },
};

async function checkEach(t: Deno.TestContext, tma1: Tma1, sources: Source[]) {
  for (const recording of recordings) {
    const present = sources.filter((source) => recording.deliveries(source).length > 0);
    if (present.length === 0) continue;
    await t.step(recording.name, async () => {
      await using own = REUSE_IDS.includes(recording.name) ? await Tma1.start() : undefined;
      const counted = await gain(own ?? tma1, () => recording.deliver(own ?? tma1, ...present));
      if (own) await recording.deliver(tma1, ...present);
      const files = present.flatMap((source) =>
        source === "hooks" ? [] : recording.files(source === "otlp" ? source : "home")
      );
      const mentions = (text: string) => files.some((path) => readFileSync(path).includes(text));
      assert.deepEqual(counted, {
        ...counted,
        ...TRUTHS[recording.agentSource]!(recording.expected, present, mentions),
      });
    });
  }
  const { broken_lines, unknown_lines, unreadable } = (await tma1.status()).transcripts;
  assert.deepEqual([broken_lines, unknown_lines, unreadable], [0, 0, []]);
}

for (const source of ["transcripts", "otlp"] as const) {
  Deno.test(`each recording's ${source} alone give what they hold`, async (t) => {
    await using tma1 = await Tma1.start();
    await checkEach(t, tma1, [source]);
    if (source !== "transcripts") return;
    await t.step("their hook events have a folder, and a tool's end has its input", async () => {
      assert.equal(await tma1.count("tma1_hook_events WHERE cwd = ''"), 0);
      const ends = await tma1.query(`SELECT post.tool_input AS at_end, pre.tool_input AS at_start
        FROM tma1_hook_events post JOIN tma1_hook_events pre USING (session_id, tool_use_id)
        WHERE post.event_type LIKE 'PostToolUse%' AND pre.event_type = 'PreToolUse'`);
      assert.ok(ends.length > 0);
      assert.deepEqual(ends.filter(({ at_end, at_start }) => !at_end || at_end !== at_start), []);
    });
  });
}

Deno.test("hooks alone give every event, and Codex's also its calls", async (t) => {
  await using tma1 = await Tma1.start();
  const events = () => tma1.count("tma1_hook_events");
  for (const recording of recordings.filter(({ expected }) => expected.hook_events)) {
    await t.step(recording.name, async () => {
      const { hook_events, totals_in_rollouts = { calls: 0, total: 0 } } = recording.expected;
      const before = await events();
      const { calls, total } = await gain(tma1, () => recording.deliver(tma1, "hooks"));
      assert.deepEqual({ calls, total }, { calls: totals_in_rollouts.calls, total: totals_in_rollouts.total });
      assert.equal(await events() - before, Object.values(hook_events as Numbers).reduce((a, b) => a + b));
    });
  }
});

Deno.test("all the sources of a recording together count everything once", async (t) => {
  await using tma1 = await Tma1.start();
  await checkEach(t, tma1, ALL);
  const totalsOf = async (column: string, value: string) =>
    (await tma1.query(`
      SELECT count(*) AS calls, sum(input_tokens + cache_read_tokens + cache_creation_tokens + output_tokens) AS total,
        sum(cache_creation_1h_tokens) AS hour, sum(cost_usd) AS cost
      FROM tma1_llm_calls WHERE error IS NULL AND ${column} = '${value}'`))[0];
  const of = (agentSource: string) => recordings.filter((recording) => recording.agentSource === agentSource);

  await t.step("Claude Code's calls belong to the session that made them, at the cost that it printed", async () => {
    for (const { expected: { by_session, launches } } of of("claude_code")) {
      for (const [sessionId, truth] of Object.entries<Numbers>(by_session)) {
        const { calls, total, hour } = await totalsOf("session_id", sessionId);
        const { input, output } = claudeTokens(truth);
        assert.deepEqual([calls, total, hour].map(Number), [truth.calls, input + output!, truth.cache_write_1h]);
      }
      // What Claude Code prints for a fork includes its parent's cost, so only the first session is compared.
      const sessionId = launches[0].session_id;
      const printed = launches.findLast((launch: { session_id: string }) => launch.session_id === sessionId);
      const { cost } = await totalsOf("session_id", sessionId);
      assert.ok(Math.abs(cost - printed.cli_total_cost_usd) < 1e-12, `${cost} for ${printed.cli_total_cost_usd}`);
    }
  });

  await t.step("Codex's calls belong to the thread that made them", async () => {
    for (
      const [threadId, truth] of of("codex").flatMap(({ expected }) => Object.entries<Numbers>(expected.by_thread))
    ) {
      const { calls, total } = await totalsOf("coalesce(agent_id, session_id)", threadId);
      assert.deepEqual([calls, total].map(Number), [truth.calls, truth.total]);
    }
    const { root, subagent } = new Recording("codex/resume-fork-subagent").expected.threads;
    const sessions = await tma1.query(
      `SELECT session_id FROM tma1_sessions WHERE session_id IN ('${root}', '${subagent}')`,
    );
    assert.deepEqual(sessions, [{ session_id: root }]);
  });

  await t.step("GenAI calls belong to the conversation that the app named", async () => {
    const named = of("genai").filter(({ expected }) => expected.conversation_id === "conv-42");
    const calls = named.reduce((sum, { expected }) => sum + inSpans(expected.in_otlp).calls, 0);
    assert.equal(Number((await totalsOf("session_id", "conv-42")).calls), calls);
  });

  await t.step("a tool call that hooks and a transcript both tell of shows once", async () => {
    const truth = recordings.map(({ expected }) => expected.tool_calls?.total ?? expected.tools?.calls ?? 0);
    const [{ n }] = await tma1.query(`SELECT count(*) AS n FROM tma1_hook_events
      WHERE event_type = 'PreToolUse' AND agent_source IN ('claude_code', 'codex', 'copilot_cli')`);
    assert.equal(Number(n), truth.reduce((a, b) => a + b));
  });

  await t.step("shuffled, repeated and across restarts, they give the same rows", async () => {
    await using other = await Tma1.start();
    const once = recordings.flatMap((recording) => ALL.flatMap((source) => recording.deliveries(source)));
    const twice = [...once, ...once];
    const [shuffled] = await fc.sample(fc.shuffledSubarray(twice, { minLength: twice.length }), {
      seed: 3,
      numRuns: 1,
    });
    for (const [index, deliver] of shuffled!.entries()) {
      if (index === Math.floor(once.length / 2)) await other.restart();
      if (index === once.length) await other.settled().then(() => other.restart("SIGKILL"));
      await deliver(other);
    }
    assert.deepEqual(await snapshot(other), await snapshot(tma1));
  });
});
