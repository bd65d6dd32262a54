import assert from "node:assert/strict";
import { Tma1 } from "../support/server.ts";

const hookOf = (name, fields = {}) => ({ hook_event_name: name, session_id: "s1", cwd: "/home/dev/shop", ...fields });

Deno.test("a bad hook is answered with an empty 200 and costs no other", async () => {
  await using tma1 = await Tma1.start();
  const nested = `{"hook_event_name":"PreToolUse","session_id":"s1","tool_name":"X","tool_input":${"[".repeat(1e5)}${
    "]".repeat(1e5)
  }}`;
  for (const payload of ["", "{", "null", "[]", { session_id: "s1" }, hookOf("Stop", { session_id: 7 })]) {
    assert.equal(await tma1.hook(payload), "");
  }
  await tma1.hook(nested);
  assert.equal(await tma1.hook(hookOf("SessionStart"), { source: "unheard_of" }), "");
  await tma1.hook(hookOf("Notification", { message: "a\0b \ud800 好", cwd: 5 }));
  assert.deepEqual(await tma1.query("SELECT event_type, message FROM tma1_hook_events ORDER BY 1 DESC"), [
    { event_type: "PreToolUse", message: "" },
    { event_type: "Notification", message: "a\0b \ufffd 好" },
  ]);
});

Deno.test("a large hook is stored clipped, with its arguments still JSON", async () => {
  await using tma1 = await Tma1.start();
  const text = "line\n".repeat(400_000);
  const tool_input = { file_path: "/home/dev/shop/a.txt", content: text };
  await tma1.hook(hookOf("PostToolUse", { tool_name: "Write", tool_use_id: "t1", tool_input, tool_response: text }));
  const [row] = await tma1.query("SELECT tool_input, tool_result, tool_file_path, tool_success FROM tma1_hook_events");
  assert.ok(row.tool_input.length <= 2048 && row.tool_result.length <= 4096);
  assert.equal(JSON.parse(row.tool_input).file_path, tool_input.file_path);
  assert.deepEqual([row.tool_file_path, row.tool_success], [tool_input.file_path, true]);
});

Deno.test("hooks accepted just before a stop are stored", async () => {
  await using tma1 = await Tma1.start();
  await tma1.hook(hookOf("SessionEnd"));
  await tma1.restart();
  assert.deepEqual(await tma1.query("SELECT event_type FROM tma1_hook_events"), [{ event_type: "SessionEnd" }]);
});

Deno.test("a transcript that a hook names is not read outside the agent's own folder", async () => {
  await using tma1 = new Tma1();
  const line = { type: "user", uuid: "u1", timestamp: "2027-01-02T10:00:00Z", message: { content: "private" } };
  const outside = tma1.write("diary/s1.jsonl", `${JSON.stringify(line)}\n`);
  const inside = tma1.write(".claude/projects/shop/empty.jsonl", "").replace("empty.jsonl", "");
  Deno.symlinkSync(outside, `${inside}link.jsonl`);
  await tma1.start();
  for (const path of [outside, `${inside}link.jsonl`, `${inside}../../../diary/s1.jsonl`]) {
    await tma1.hook(hookOf("SessionStart", { transcript_path: path }));
  }
  assert.deepEqual(await tma1.query("SELECT content FROM tma1_messages"), []);
});

Deno.test("the hook stream carries one session's hooks, redacted", async () => {
  await using tma1 = await Tma1.start();
  const response = await fetch(`${tma1.url}/api/hooks/stream?session_id=s1`);
  assert.equal(response.headers.get("content-type"), "text/event-stream");
  await tma1.hook(hookOf("UserPromptSubmit", { session_id: "s2", prompt: "not this" }));
  await tma1.hook(hookOf("UserPromptSubmit", { prompt: `one\n\ndata: two sk-ant-api03-${"aB3x".repeat(20)}` }));

  let text = "";
  for await (const part of response.body.pipeThrough(new TextDecoderStream())) {
    if (/^data: .*\n\n/m.test(text += part)) break;
  }
  const hooks = [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));
  assert.deepEqual(hooks.map(({ session_id, hook_event_name }) => [session_id, hook_event_name]), [
    ["s1", "UserPromptSubmit"],
  ]);
  assert.match(hooks[0].prompt, /^one\n\ndata: two \[REDACTED:[\w-]+\]$/);
});

Deno.test("any tool's exit code marks a failure, but only a command's code is one", async () => {
  await using tma1 = await Tma1.start();
  const responses = { Bash: { code: 1 }, WebFetch: { code: 200 }, mcp__ci__run: { exitCode: 2 } };
  for (const [tool_name, tool_response] of Object.entries(responses)) {
    await tma1.hook(
      hookOf("PostToolUse", { tool_name, tool_use_id: tool_name, tool_input: { command: "make" }, tool_response }),
    );
  }
  assert.deepEqual(await tma1.query("SELECT tool_name FROM tma1_hook_events WHERE tool_success"), [{
    tool_name: "WebFetch",
  }]);
});
