/** The sessions page, in a browser against a real server. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { launchBrowser } from "../support/browser.ts";
import { ClaudeTranscript } from "../support/claude_transcript.ts";
import { writeLongSession } from "../support/long_session.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";

const TABS = ["conversation", "context", "files", "waterfall", "agents", "advice"];
const HTML = '<img src="http://127.0.0.1:9/x.png" onerror="alert(1)"><script>alert(2)</script>';
const HOSTILE = `${HTML}\n\n[run](javascript:alert(3)) ![pixel](http://127.0.0.1:9/y.png)`;

Deno.test("the sessions page", async (t) => {
  await using tma1 = await Tma1.start();
  await using browser = await launchBrowser();
  await using tab = await browser.open(tma1.url);
  const { page } = tab;
  const entries = (kind: string) => page.locator(`.turn.${kind}`);
  const marked = page.locator('.turn[aria-current="true"]');
  const inSight = (text: string) =>
    eventually(async () => {
      const box = await page.locator(".turn", { hasText: text }).first().boundingBox();
      return box && box.y >= 100 && box.y < 880;
    }, `"${text}" to be in sight`);
  async function record(name: string) {
    const recording = new Recording(name);
    await recording.deliver(tma1, "otlp", "transcripts");
    await tma1.settled();
    // The dashboard learns anew how far back "all" goes.
    await page.reload();
    return recording.expected;
  }

  await t.step("with nothing recorded it says so, and an unknown session is an error", async () => {
    await tab.go("sessions");
    await page.getByText("Nothing in this period").waitFor();
    await tab.assertSound();
    await tab.go("sessions/none");
    match(await page.getByRole("alert").innerText(), /There is no session "none"/);
    await tab.go("sessions");
    tab.problems = tab.problems.filter((problem) => !problem.includes("404"));
  });

  const delegating = await record("claude-code/subagent");
  const { session_id: parent, cli_total_cost_usd: cost } = delegating.launches[0];

  await t.step("the list and the session have the recording's totals", async () => {
    const { totals: { calls, ...tokens }, tool_calls, tool_failures } = delegating;
    await tab.go("sessions?range=all");
    deepEqual(await Promise.all(["Sessions", "Tool calls", "Subagents"].map((name) => tab.stat(name))), [
      1,
      tool_calls.total,
      2,
    ]);
    await page.getByRole("link", { name: "Why is the cart total wrong?" }).press("Enter");
    await entries("prompt").waitFor();
    equal(await tab.stat("Requests"), calls);
    equal(await tab.stat("Tokens"), Object.values<number>(tokens).reduce((sum, count) => sum + count));
    ok(Math.abs(await tab.stat("Cost") - cost) < 1e-6);
    equal(await entries("tool").count(), tool_calls.total);
    await tab.go(`sessions/${parent}?show=failures`);
    equal(await entries("tool").count(), tool_failures.total);
    await tab.go(`sessions/${parent}?tab=context`);
    equal((await tab.rows("Requests")).length, calls);
  });

  await t.step("subagents appear as the scrubber passes their start, and hang below their calls", async () => {
    await tab.go(`sessions/${parent}?tab=agents`);
    equal(await page.locator(".agent-tree ul .agent-card").count(), 2);
    await page.getByRole("slider").press("Home");
    await eventually(async () => await page.locator(".agent-card").count() === 1 && page.url().includes("at="));
    await page.getByRole("combobox", { name: "Speed" }).selectOption({ label: "16×" });
    await page.getByRole("button", { name: "Replay" }).click();
    await eventually(async () => await page.getByText("Done", { exact: true }).count() === 3);

    await tab.go(`sessions/${parent}?tab=waterfall&turn=all`);
    equal(await page.locator('[role="treeitem"][aria-level="2"][aria-expanded]', { hasText: "Agent" }).count(), 2);
    await page.getByRole("treeitem").filter({ hasText: /^Read/ }).click();
    await page.getByRole("link", { name: "Show in conversation" }).click();
    match(await marked.innerText(), /Read/);
  });

  for (const agent of ["claude-code", "codex", "copilot-cli"]) {
    await t.step(`an edit by ${agent} is a diff, and its file is listed`, async () => {
      await record(`${agent}/edit-and-failing-tests`);
      const [{ session_id }] = await tma1.query(`SELECT session_id FROM tma1_tool_calls
        WHERE action = 'edit' AND outcome = 'ok' AND agent_source = '${agent.replace("-", "_")}' ORDER BY ts`);
      await tab.go(`sessions/${encodeURIComponent(session_id)}?tab=files`);
      ok(Number((await tab.rows("Files touched"))[0]![1]) > 0);
      await tab.panel("Files touched").getByRole("link").first().click();
      await page.locator(".diff .added").first().waitFor();
    });
  }

  await t.step("a compaction that a hook and the transcript both tell of shows once", async () => {
    await record("claude-code/resume-and-compact");
    await new Recording("claude-code/resume-and-compact").deliver(tma1, "hooks");
    const told = await tma1.query("SELECT session_id, origin FROM tma1_activity WHERE event_type = 'PostCompact'");
    deepEqual(told.map(({ origin }: { origin: string }) => origin).sort(), ["hook", "transcript"]);
    await tab.go(`sessions/${told[0].session_id}?tab=context`);
    equal((await tab.rows("Compactions")).length, 1);
    await tab.panel("Compactions").getByRole("link").click();
    match(await marked.innerText(), /Context compacted/);
    equal(await entries("compaction").count(), 1);
  });

  const live = new ClaudeTranscript(tma1).prompt(HOSTILE).answer(`**Bold** ${HOSTILE}`)
    .tool("Bash", { command: HOSTILE }, `${"x".repeat(9000)} needle ${HTML}`, { failed: true });
  await tma1.settled();

  await t.step("a search leads to the message, whole", async () => {
    await tab.go("sessions");
    await page.keyboard.press("/");
    await page.keyboard.type("needle");
    await page.locator("mark", { hasText: "needle" }).click();
    await marked.getByText(/needle <img/).waitFor();
  });

  await t.step("recorded HTML, script links and remote images stay inert", async () => {
    equal(await entries("answer").locator("strong").innerText(), "Bold");
    match(await entries("prompt").innerText(), /<script>alert\(2\)<\/script>/);
    equal(await page.locator('main :is(img, script, a[href^="javascript"])').count(), 0);
    await tab.assertSound();
  });

  await t.step("a live session updates by itself, with what tma1 said and what the agent did next", async () => {
    const hook = (event: object) => tma1.hook({ session_id: live.sessionId, cwd: live.cwd, ...event });
    const used = (tool_name: string, tool_input: object) =>
      hook({
        hook_event_name: "PostToolUse",
        tool_use_id: crypto.randomUUID(),
        tool_name,
        tool_input,
        tool_response: {},
      });
    await tab.go(`sessions/${live.sessionId}`);
    live.resumed().answer("Fresh words");
    await entries("answer").getByText("Fresh words").waitFor();

    await used("Edit", { file_path: `${live.cwd}/cart.ts` });
    match(await hook({ hook_event_name: "SessionStart", source: "compact" }), /cart\.ts/);
    await entries("advice").getByText(/cart\.ts/).waitFor();
    await used("Bash", { command: "make afterwards" });
    await tab.go(`sessions/${live.sessionId}?tab=advice`);
    await page.locator(".told-call", { hasText: "make afterwards" }).first().waitFor();
    equal(await page.locator(".told-call", { hasText: "Edit" }).count(), 0);
    await page.getByRole("link", { name: "Show in conversation" }).first().click();
    match(await marked.innerText(), /tma1 told the agent/);
  });

  await t.step("a long session draws only what is near, and a link or key finds any moment", async () => {
    const long = writeLongSession(tma1, 2000);
    await tma1.settled();
    await tab.go(`sessions/${long}?tool=toolu_70_0`);
    await inSight("Readsrc/part70.ts");
    ok(await page.locator(".turn").count() <= 300);
    await page.keyboard.press("j");
    await inSight("Step 71:");
    await page.getByRole("button", { name: "Go to the end" }).click();
    await eventually(() => page.getByText("Done with 99").isVisible());
    await page.getByRole("searchbox").fill("PART33.ts");
    await eventually(async () => await page.locator(".turn").count() === 5);
  });

  await t.step("every view is sound in both themes, and in a narrow window in another language", async () => {
    const narrow = { colorScheme: "dark", locale: "es", viewport: { width: 390, height: 800 } } as const;
    await using other = await browser.open(tma1.url, narrow);
    const views = TABS.map((name) =>
      `sessions/${name === "advice" || name === "files" ? live.sessionId : parent}?tab=${name}`
    );
    for (const view of ["sessions?range=all", "sessions?range=all&q=cart", `sessions/${live.sessionId}`, ...views]) {
      for (const one of [tab, other]) {
        await one.go(view);
        await one.assertSound();
      }
    }
  });
});
