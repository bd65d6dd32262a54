import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { ShopSession } from "../support/shop_session.ts";

const WARNING = /repeated_failed_build — `make` has failed 3 times in a row: error: no rule for cart/;
const FILES = { "go.mod": "module shop", "cart.go": "package cart" };

const make = (session: ShopSession) =>
  session.tool("Bash", { command: "make" }, { error: "Exit code 2\nerror: no rule for cart" });

async function started(env: Record<string, string> = {}) {
  const session = await ShopSession.start(FILES, env);
  await session.hook("SessionStart", { source: "startup" });
  await session.hook("UserPromptSubmit", { prompt: "Round the coupons" });
  return session;
}

Deno.test("in a real recording the third real failure is told, not the piped run, and Stop is blocked once", async () => {
  await using tma1 = await Tma1.start();
  const heard = [];
  for (const { payload } of new Recording("claude-code/edit-and-failing-tests").hooks(tma1.home)) {
    const reply = await tma1.hook(payload);
    const event = payload.hook_event_name;
    const command = /^PostToolUse/.test(String(event)) && (payload.tool_input as { command?: string }).command;
    if (command || event === "Stop") heard.push([command || event, /has failed \d times/.exec(reply)?.[0]]);
    if (event === "Stop" && reply) assert.equal(JSON.parse(reply).decision, "block");
  }
  assert.deepEqual(heard, [
    ["npm test", undefined],
    ["npm test", undefined],
    ["npm test 2>&1 | tail -1", undefined],
    ["npm test", "has failed 3 times"],
    ["Stop", "has failed 3 times"],
    ["npm test", undefined],
    ["Stop", undefined],
  ]);
});

Deno.test("the count, the silence, the block and the cure each survive a restart", async () => {
  await using session = await started();
  async function crash() {
    await session.tma1.settled();
    await session.tma1.restart("SIGKILL");
  }
  assert.deepEqual([await make(session), await make(session)], ["", ""]);
  await session.tma1.restart();
  assert.match(await make(session), WARNING);
  await crash();
  assert.equal(await session.hook("UserPromptSubmit", { prompt: "Go on" }), "");
  assert.match(await session.hook("Stop"), WARNING);
  await crash();
  await session.edit("cart.go", "package cart // try");
  await make(session);
  assert.equal(await session.hook("Stop"), "");

  await session.tool("Bash", { command: "make" });
  await crash();
  assert.doesNotMatch(await session.hook("SessionStart", { source: "compact" }), /anomalies/);
});

Deno.test("a prompt brings only news, and a compaction or a new session brings the rest", async () => {
  await using session = await started();
  await session.edit("cart.go", "package cart // rounded");
  const news = await session.hook("UserPromptSubmit", { prompt: "Go on" });
  assert.match(news, /current_focus: cart\.go/);
  assert.doesNotMatch(news, /stack:/);
  await session.read("cart.go");
  assert.equal(await session.hook("UserPromptSubmit", { prompt: "Go on" }), "");

  for (let run = 0; run < 3; run++) await make(session);
  assert.equal(await session.hook("PreCompact", { trigger: "auto" }), "");
  const restored = await session.hook("SessionStart", { source: "compact" });
  for (const part of [/stack: go/, /tool_calls: 5/, WARNING]) assert.match(restored, part);

  await session.tma1.restart();
  const next = await session.hook("SessionStart", { source: "startup", session_id: "session-2" });
  assert.match(next, /previous_task: Round the coupons\nprevious_files: cart\.go\nprevious_failing: make/);
});

Deno.test("a rule that is turned off says nothing, and a misspelt one is logged", async () => {
  await using session = await started({ TMA1_DISABLED_RULES: "repeated_failed_build, tool_lop" });
  assert.deepEqual([await make(session), await make(session), await make(session)], ["", "", ""]);
  assert.equal(await session.hook("Stop"), "");
  assert.match(await make(session), /tool_loop/);
  assert.match(session.tma1.output, /do not exist.*tool_lop/);
  assert.ok(!existsSync(`${session.root}/.tma1-context.md`));
});

Deno.test("TMA1_DEBUG_POSTTOOLUSE marks each finished tool call", async () => {
  await using session = await started({ TMA1_DEBUG_POSTTOOLUSE: "1" });
  assert.match(await session.read("cart.go"), /debug: PostToolUse reached the model/);
});

Deno.test("the context file follows the session, uses up no warning, and stays out of git and of links", async () => {
  await using session = await ShopSession.start(FILES, { TMA1_ENABLE_FILE_CALLBACK: "1" });
  const [path, target] = [`${session.root}/.tma1-context.md`, session.tma1.write("notes.txt", "mine")];
  const shows = (pattern: RegExp) => eventually(() => pattern.test(readFileSync(path, "utf8")), String(pattern));
  Deno.symlinkSync(target, path);
  await session.hook("SessionStart", { source: "startup" });
  await shows(/<tma1-context>\nproject: shop\nstack: go/);

  await sleep(20);
  session.write({ "cart.go": "package cart // by hand" });
  await shows(/external_human_changes: 1\n[^]*human_modified_during_session/);
  assert.match(await session.read("go.mod"), /The user changed cart\.go during/);
  assert.equal(readFileSync(target, "utf8"), "mine");
  assert.equal(session.scratch.git("shop", "status", "--short"), "M cart.go");
});
