import assert from "node:assert/strict";
import { clientOf } from "../../proto/client.ts";
import { SessionService } from "../../proto/gen/tma1/v1/session_pb.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";

const AGENTS = ["claude-code", "codex", "copilot-cli"];

Deno.test("sessions", async (t) => {
  await using tma1 = await Tma1.start();
  const recordings = AGENTS.map((agent) => new Recording(`${agent}/edit-and-failing-tests`));
  for (const recording of recordings) await recording.deliver(tma1, "transcripts");
  await tma1.settled();
  const client = clientOf(SessionService, tma1.url);
  const { expected } = recordings[0];
  const sessionId = expected.launches[0].session_id;
  const ids = async (request) => (await client.listSessions(request)).sessions.map(({ head }) => head.sessionId);

  await t.step("a listed session has its true totals", async () => {
    const { sessions: [{ head, totals }], total } = await client.listSessions({
      filter: { agentSource: "claude_code" },
    });
    assert.equal(total, 1);
    assert.equal(head.title, expected.launches[0].prompt);
    assert.deepEqual(
      [totals.calls, totals.inputTokens, totals.outputTokens, totals.toolCalls, totals.failedToolCalls, totals.models],
      [11, expected.totals.input, expected.totals.output, 10, 4, ["claude-sonnet-4-6"]],
    );
    assert.ok(Math.abs(totals.costUsd - expected.launches[0].cli_total_cost_usd) < 1e-9);
  });

  await t.step("the list is ordered, paged and narrowed", async () => {
    const { sessions } = await client.listSessions({ order: "cost" });
    const costs = sessions.map(({ totals }) => totals.costUsd);
    assert.deepEqual(costs, costs.toSorted((a, b) => b - a));
    const all = await ids({});
    assert.equal(all.length, 3);
    assert.deepEqual([...await ids({ limit: 2 }), ...await ids({ offset: 2 })], all);
    assert.deepEqual(await ids({ exceptSessionId: all[0], skipEmpty: true }), all.slice(1));
    for (const order of ["started", "duration", "tool_calls"]) assert.equal((await ids({ order })).length, 3);
    await assert.rejects(ids({ order: "size" }), /must be one of recent/);

    const { cwd } = sessions.find(({ head }) => head.sessionId === sessionId).head;
    for (const place of [cwd, `${cwd}/`, "/", cwd.split("/").at(-1)]) {
      assert.ok((await ids({ place })).includes(sessionId), place);
    }
    for (const place of [cwd.slice(0, -1), "%", cwd.slice(-2)]) assert.deepEqual(await ids({ place }), []);
  });

  await t.step("an id resolves from its start, with or without our prefix", async () => {
    const resolve = async (id) => (await client.resolveSession({ id })).candidates.map((head) => head.sessionId);
    const [copilot] = await ids({ filter: { agentSource: "copilot_cli" } });
    assert.deepEqual(await resolve(sessionId.slice(0, 6).toUpperCase()), [sessionId]);
    assert.deepEqual(await resolve(copilot.slice(3, 11)), [copilot]);
    assert.deepEqual(await resolve(copilot.slice(0, 11)), [copilot]);
    for (const id of [sessionId.slice(0, 5), sessionId.slice(1), "______", ""]) assert.deepEqual(await resolve(id), []);
  });

  await t.step("each agent's summary has the task, the answer, the files and the failures", async () => {
    for (const sessionId of await ids({})) {
      const summary = await client.getSessionSummary({ sessionId, actionLimit: 2 });
      assert.equal(summary.task, summary.head.title);
      assert.ok(summary.finalAnswer);
      assert.ok(summary.filesChanged.some(({ path }) => /cart/.test(path)));
      assert.ok(summary.failedCommands.some(({ failures, passedLater }) => failures > 1 && passedLater));
      assert.equal(summary.actions.length, 2);
      const lastMessages = { limit: 7, contentChars: 30, authors: ["model", "tool"] };
      const { messages } = await client.getConversation({ sessionId, fromEnd: true, ...lastMessages });
      assert.equal(messages.length, 7);
      assert.deepEqual(await client.getSessionSummary({ sessionId, actionLimit: 2, lastMessages }), {
        ...summary,
        messages,
      });
    }
    const { tools } = await client.getSessionSummary({ sessionId });
    assert.deepEqual(Object.fromEntries(tools.map(({ name, count }) => [name, count])), expected.tool_calls.by_name);
    await assert.rejects(client.getSessionSummary({ sessionId: "nobody" }), /no session "nobody"/);
  });

  await t.step("a conversation's pages fit together from either end", async () => {
    const page = async (request) => (await client.getConversation({ sessionId, ...request })).messages;
    const { messages, total } = await client.getConversation({ sessionId });
    assert.equal(messages.length, total);
    assert.deepEqual([...await page({ limit: 7 }), ...await page({ offset: 7 })], messages);
    assert.deepEqual(await page({ fromEnd: true, offset: 3, limit: 5 }), messages.slice(-8, -3));
    assert.deepEqual(await page({ offset: total }), []);

    const results = await page({ messageTypes: ["tool_result"], contentChars: 50 });
    assert.equal(results.filter(({ outcome }) => outcome === "failed").length, 4);
    assert.ok(results.every(({ content }) => content.length <= 50) && results.some(({ truncated }) => truncated));
  });
});
