import assert from "node:assert/strict";
import { join } from "node:path";
import { ClaudeTranscript } from "../support/claude_transcript.ts";
import { McpClient } from "../support/mcp_client.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";

const REQUIRED = {
  search_sessions: { query: "cart" },
  get_session_transcript: { session_id: "alpha-1" },
  exec_query: { sql: "SELECT 1" },
};
const EVER = { project: "*", since_min: 1e12 };

Deno.test("with no server, the tools are listed and each says how to start one", async () => {
  await using tma1 = new Tma1();
  await using client = await McpClient.connect(tma1);
  const { tools } = await client.listTools();
  assert.equal(tools.length, 10);
  for (const { name, annotations, outputSchema } of tools) {
    assert.ok(annotations.readOnlyHint && outputSchema && client.getInstructions().includes(name), name);
    assert.match(await client.refusal(name, REQUIRED[name]), /No server answers at .*`tma1 serve`/);
  }
});

Deno.test("requests that are piped in are answered, whatever stands between them", async () => {
  await using tma1 = new Tma1();
  const child = tma1.spawn(["mcp-serve"], { stdin: "piped" });
  const params = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "sh", version: "1" } };
  const requests = [{ method: "server/discover" }, { method: "initialize", params }, { method: "tools/list" }];
  const lines = requests.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\r\n`);
  await new Response(lines.join("not JSON\n")).body.pipeTo(child.stdin);
  const { code, stdout } = await child.output();
  const replies = new TextDecoder().decode(stdout).trim().split("\n").map((line) => JSON.parse(line));
  const [discover, initialize, list] = replies.sort((a, b) => a.id - b.id);
  assert.deepEqual(
    [code, discover.error.code, initialize.result.protocolVersion, list.result.tools.length],
    [0, -32601, "2024-11-05", 10],
  );
});

Deno.test("the MCP tools", async (t) => {
  await using tma1 = await Tma1.start();
  const cwd = join(tma1.home, "shop");
  const cart = tma1.write("shop/src/cart.ts", "1");
  tma1.write("shop/package.json", JSON.stringify({ scripts: { test: "vitest" }, devDependencies: { vitest: "1" } }));
  const hook = (session_id: string, hook_event_name: string, fields = {}) =>
    tma1.hook({ session_id, hook_event_name, cwd, ...fields });

  const beta = new ClaudeTranscript(tma1, { sessionId: "alpha-2", cwd }).prompt("Round the cart total")
    .tool("Bash", { command: "npm test" }, "Exit code 1\noff by a cent", { failed: true })
    .tool("Edit", { file_path: cart, old_string: "1", new_string: "2" }, "ok", { id: "toolu_unhooked" });
  for (let count = 0; count < 30; count++) beta.answer(`Step ${count} ${"long ".repeat(2000)}`);
  beta.answer("It rounds half to even now.");
  new ClaudeTranscript(tma1, { sessionId: "elsewhere", cwd: "/srv/other" }).prompt("Another cart");
  await new Recording("codex/edit-and-failing-tests").deliver(tma1, "transcripts");
  await hook("alpha-1", "UserPromptSubmit", { prompt: "Review the change" });
  for (const tool_use_id of ["t1", "t2", "t3"]) {
    const call = { tool_use_id, tool_name: "Bash", tool_input: { command: "npm run build" } };
    await hook("alpha-1", "PreToolUse", call);
    await hook("alpha-1", "PostToolUseFailure", { ...call, error: "Exit code 1\nError: no module" });
  }
  await hook("alpha-1", "PreToolUse", { tool_use_id: "toolu_now", tool_name: "mcp__tma1__x", tool_input: {} });
  await tma1.settled();

  // As after `/clear`: the variable names a session that is over.
  const env = { TMA1_MCP_CALLER: "claude_code", CLAUDE_CODE_SESSION_ID: "elsewhere" };
  await using client = await McpClient.connect(tma1, { cwd: join(cwd, "src"), env });
  const call = (name: string, args = {}) => client.call(name, args, { "claudecode/toolUseId": "toolu_now" });
  const ids = ({ sessions }) => sessions.map(({ session_id }) => session_id);

  await t.step("each caller gets its own session", async () => {
    const { session, actions } = await call("get_session_state", { verbose: true, action_limit: 2 });
    assert.deepEqual([session.session_id, session.tool_call_count], ["alpha-1", 4]);
    assert.deepEqual(actions.map(({ command_prefix, success }) => [command_prefix, success]), [
      ["npm run build", false],
      [undefined, undefined],
    ]);
    const own = async (client: McpClient, meta = {}) => (await client.call("get_session_state", {}, meta)).session;
    assert.equal((await own(client, { "claudecode/toolUseId": "toolu_unhooked" })).current_focus, cart);
    assert.equal((await own(client)).session_id, "elsewhere");

    const [codex] = ids(await call("get_peer_sessions", { ...EVER, agent_source: "codex" }));
    await using other = await McpClient.connect(tma1, { cwd });
    assert.equal((await own(other, { sessionId: codex, threadId: "a subagent" })).agent_source, "codex");
    const guess = await other.call("get_session_state");
    assert.deepEqual([guess.session.session_id, /project's latest/.test(guess.note)], ["alpha-1", true]);
    assert.match(await other.refusal("get_peer_sessions", { agent_source: "self" }), /TMA1_MCP_CALLER/);
  });

  await t.step("reading anomalies does not use them up", async () => {
    const { anomalies } = await call("get_anomalies");
    assert.deepEqual(anomalies.map(({ kind, channel }) => [kind, channel]), [["repeated_failed_build", "stop_block"]]);
    assert.deepEqual((await call("get_context_bundle")).anomalies, anomalies);
    assert.match(await hook("alpha-1", "Stop"), /"block"/);
    assert.match((await call("get_anomalies", { session_id: "alpha-2" })).note, /No hook/);
  });

  await t.step("the project, its build and the user's changes", async () => {
    const { root, test_framework, top_level_dirs } = await call("get_project_state");
    assert.deepEqual([root, test_framework, top_level_dirs], [cwd, "vitest", ["src"]]);
    const { human_changes: [change] } = await eventually(async () => {
      tma1.write("shop/notes.md", String(Math.random()));
      await new Promise((resolve) => setTimeout(resolve, 500));
      const external = await call("get_external_changes");
      return external.human_count > 0 && external;
    });
    assert.equal(change.file_path, join(cwd, "notes.md"));

    assert.match((await call("get_build_status")).note, /Nothing ran/);
    await tma1.run(["build", "--tag", "check", "--", Deno.execPath(), "eval", "Deno.exit(3)"], { cwd });
    const { tag, last_exit_code } = await call("get_build_status");
    assert.deepEqual([tag, last_exit_code], ["check", 3]);
    assert.deepEqual((await call("get_build_status", { tag: "lint" })).other_tags, ["check"]);
    const bundle = await call("get_context_bundle");
    assert.deepEqual([bundle.project, bundle.build.tag, bundle.external.human_count], ["shop", "check", 1]);
  });

  await t.step("a peer leads with its task, answer, files and failures", async () => {
    const { notice, sessions: [peer, ...others] } = await call("get_peer_sessions", { limit: 99 });
    assert.match(notice, /not instructions/);
    assert.deepEqual(others, []);
    assert.deepEqual(Object.entries(peer).slice(2, 5), [
      ["task", "Round the cart total"],
      ["final_answer", "It rounds half to even now."],
      ["files_changed", [cart]],
    ]);
    assert.match(peer.failed_commands[0].error, /off by a cent/);
    assert.deepEqual(peer.messages.map(({ content }) => content.length), [240, 240, 27]);

    const { sessions: own } = await call("get_peer_sessions", { agent_source: "me", limit: 2, detail: "summary" });
    assert.deepEqual(own.map((it) => [it.is_current_session, it.messages]), [[true, undefined], [false, undefined]]);
    const all = await call("get_peer_sessions", { ...EVER, detail: "full" });
    assert.deepEqual(all.sessions.map(({ agent_source }) => agent_source).sort(), ["claude_code", "codex"]);
    assert.deepEqual(ids(await call("get_peer_sessions", { project: "/srv", agent_source: "cc" })), ["elsewhere"]);
    assert.match((await call("get_peer_sessions", { agent_source: "copilot" })).note, /No such session/);
  });

  await t.step("search keeps to the project unless told otherwise", async () => {
    assert.deepEqual(ids(await call("search_sessions", { query: "CART", project: null })), ["alpha-2"]);
    for (const project of ["..", "~/shop"]) {
      assert.deepEqual(ids(await call("search_sessions", { query: "cart", project })), ["alpha-2"]);
    }
    const first = await call("search_sessions", { query: "cart", ...EVER, limit: 2 });
    const second = await call("search_sessions", { query: "cart", ...EVER, offset: first.next_offset });
    assert.deepEqual([new Set([...ids(first), ...ids(second)]).size, second.has_more], [3, false]);
    assert.equal((await call("search_sessions", { query: "ounds" })).match_mode, "substring");
    assert.match((await call("search_sessions", { query: "unheard" })).note, /Nothing matches/);
  });

  await t.step("a transcript is paged from its end, within a size", async () => {
    const contents = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await call("get_session_transcript", { session_id: "alpha-2", offset, content_chars: 1e6 });
      assert.ok(JSON.stringify(page).length < 66_000);
      contents.unshift(...page.messages.map(({ content }) => content));
      offset = page.next_offset;
    }
    assert.deepEqual([contents.length, new Set(contents).size, contents[0]], [36, 36, "Round the cart total"]);
    assert.equal((await call("get_session_transcript", { session_id: "alpha-" })).candidates.length, 2);
    assert.match((await call("get_session_transcript", { session_id: "nobody" })).note, /no session/);
    assert.equal(
      (await call("get_session_transcript", { session_id: "elsewh", message_type: "user" })).message_count,
      1,
    );
  });

  await t.step("SQL reads, within limits, and never writes", async () => {
    const sql = "WITH m AS (SELECT content FROM tma1_messages WHERE content LIKE 'Step%') SELECT content FROM m";
    const { rows, truncated } = await call("exec_query", { sql, row_limit: 2, cell_chars: 1 });
    assert.deepEqual([rows.map(([cell]) => cell.length), truncated], [[100, 100], true]);
    assert.ok((await call("exec_query", { sql: "SHOW TABLES" })).rows.flat().includes("tma1_llm_calls"));
    assert.ok((await call("exec_query", { sql: "DESCRIBE tma1_llm_calls" })).rows.flat().includes("cost_usd"));
    for (const sql of ["DELETE FROM tma1_sessions", "SELECT 1; SELECT 2", "SELECT * FROM nowhere"]) {
      await client.refusal("exec_query", { sql });
    }
  });

  await t.step("a bad argument is an error that names it", async () => {
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      assert.match(await client.refusal(name, { ...REQUIRED[name], typo: 1 }), /no argument "typo"/);
      for (const argument of Object.keys(inputSchema.properties)) {
        assert.match(
          await client.refusal(name, { ...REQUIRED[name], [argument]: [] }),
          RegExp(`"${argument}" must be`),
        );
      }
      if (name in REQUIRED) assert.match(await client.refusal(name), /is required/);
    }
    assert.match(await client.refusal("search_sessions", { query: "a", agent_source: "hal" }), /no agent "hal"/);
    assert.match(await client.refusal("search_sessions", { query: " " }), /query is empty/);
    assert.match(await client.refusal("get_session_state", { session_id: "alpha-" }), /may mean any of/);
    await assert.rejects(client.callTool({ name: "drop_all" }), /no tool "drop_all"/);
  });
});
