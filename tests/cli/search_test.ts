import assert from "node:assert/strict";
import { ClaudeTranscript } from "../support/claude_transcript.ts";
import { Tma1 } from "../support/server.ts";

Deno.test("tma1 search and tma1 sessions", async (t) => {
  await using tma1 = new Tma1();
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await tma1.run(args);
    return code === 0 ? stdout + stderr : `failed: ${stderr}`;
  };
  assert.match(await run("search", "cart"), /^failed: .*Start one with `tma1 serve`/);

  new ClaudeTranscript(tma1, { sessionId: "abcdef-here" }).prompt("Fix the *cart* \x1b]0;title\x07\x9b")
    .tool("Bash", { command: "git push --force" }, "Exit code 1\n```\n# rejected", { failed: true })
    .answer("Use <img src=x> instead.");
  new ClaudeTranscript(tma1, { sessionId: "abcdef-away", cwd: "/srv/other", daysAgo: 9 }).prompt("An old cart");
  await tma1.start();
  await tma1.settled();

  await t.step("search keeps to this project unless told otherwise", async () => {
    const found = async (...args: string[]) =>
      JSON.parse(await run("search", "--json", ...args)).sessions.map(({ session_id }) => session_id);
    assert.deepEqual(await found("CART"), ["abcdef-here"]);
    assert.deepEqual(await found("cart", "--all-projects"), ["abcdef-here", "abcdef-away"]);
    assert.deepEqual(await found("cart", "-a", "--days", "8", "--agent", "claude"), ["abcdef-here"]);
    assert.deepEqual(await found("cart", "--project", "other"), ["abcdef-away"]);
    assert.match(
      await run("search", "--", "--force", "git"),
      /^abcdef-here .* 1 hit .*\n {2}Bash: git push --force\n$/,
    );
    assert.match(await run("search", "old"), /^Nothing matches in the project .* --all-projects/);
    assert.match(await run("search", "ejecte"), /rejected\nWhole words found nothing/);
  });

  await t.step("sessions are listed, and one is printed in each form", async () => {
    assert.match(await run("sessions", "-a", "-n", "1"), /\nabcdef-here .* claude_code .*Fix the[^]*1 of 2/);
    const text = await run("sessions", "abcdef-h");
    assert.match(text, /Commands that failed\n {2}1×: git push --force[^]*Bash failed/);
    assert.doesNotMatch(text + await run("search", "cart"), /[^\P{Cc}\n]/u);

    const markdown = await run("sessions", "abcdef-h", "--markdown");
    assert.match(markdown, /^# Fix the \\\*cart/);
    assert.match(markdown, /\n````\nExit code 1\n```\n# rejected\n````\n[^]*\n```\nUse <img/);
    const json = JSON.parse(await run("sessions", "abcdef-h", "--json"));
    assert.deepEqual([json.session_id, json.messages.length, json.totals.tool_calls], ["abcdef-here", 4, 1]);
    assert.match(json.messages[0].ts, /^\d{4}-.*Z$/);
  });

  await t.step("a bad argument is named", async () => {
    assert.match(
      await run("sessions", "abcdef"),
      /^failed: .*may mean any of these:\n {2}abcdef-here.*\n {2}abcdef-away/,
    );
    assert.match(await run("sessions", "nobody"), /^failed: .*no session "nobody"/);
    assert.match(await run("search"), /^failed: .*query is empty/);
    assert.match(await run("search", "a", "--days", "soon"), /^failed: .*--days must be above 0/);
    assert.match(await run("search", "a", "--agent", "hal"), /^failed: .*no agent "hal"/);
  });
});
