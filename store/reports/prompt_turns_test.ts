import { deepEqual } from "node:assert/strict";
import type { Event } from "../../perception/events.ts";
import { openStore } from "../../tests/support/store_suite.ts";
import { promptTurns } from "./prompt_turns.ts";

Deno.test("promptTurns gives each typed prompt what followed it, also past the period's end", async () => {
  await using opened = await openStore();
  let ts = 1_800_000_000_000;
  const next = () => ({ ts: ++ts, agentSource: "codex", sessionId: "s" } as const);
  const prompt = (content: string, more = {}): Event => ({
    kind: "message",
    ...next(),
    messageId: content,
    position: 0,
    messageType: "user",
    author: "person",
    content,
    ...more,
  });
  const tools = (actions: string, more = {}) =>
    actions.split(" ").map((action) => ({
      kind: "tool",
      ...next(),
      origin: "transcript",
      toolUseId: `t${ts}`,
      action,
      paths: ["/a"],
      outcome: "ok",
      ...more,
    } as Event));
  const call = (): Event => ({
    kind: "call",
    ...next(),
    origin: "transcript",
    callId: `c${ts}`,
    inputTokens: 10,
    cacheReadTokens: 999,
    outputTokens: 1,
  });

  const first = [prompt("first"), ...tools("read search read read edit edit"), call(), call()];
  const until = first[0]!.ts + 1;
  await opened.store.write({
    events: [
      ...first,
      prompt("a reminder", { author: "system" }),
      prompt("a subagent's task", { agentId: "a" }),
      prompt("a fork's copy", { inherited: true }),
      prompt("second"),
      ...tools("read read read"),
      ...tools("read", { agentId: "a" }),
      ...tools("shell shell shell", { outcome: "failed" }),
      call(),
    ],
  });
  const turns = async (filter: object) =>
    (await promptTurns(opened.store, filter, 10)).map((
      turn,
    ) => [
      turn.content,
      turn.reply,
      turn.toolCalls,
      turn.toolFailures,
      turn.explored,
      turn.failedOften,
      turn.mostEdits,
      turn.tokens,
    ]);
  const expected = [["second", undefined, 6, 3, false, true, undefined, 11], [
    "first",
    "second",
    6,
    0,
    true,
    false,
    2,
    22,
  ]];
  deepEqual(await turns({}), expected);
  deepEqual(await turns({ until }), expected.slice(1));
});
