/** The shell, and the setup, overview, cost and performance pages, in a browser against a real server. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { launchBrowser } from "../support/browser.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { claudeAnswer, claudePath, jsonLines } from "../support/transcript_lines.ts";

const VIEWS = ["overview?", "cost?", "performance?", "performance?tab=models&", "performance?tab=openclaw&", "setup?"];
const HOSTILE = '<img src="http://127.0.0.1:9/x.png" onerror="alert(1)"><script>alert(2)</script>';

Deno.test("the dashboard", async (t) => {
  await using tma1 = await Tma1.start();
  await using browser = await launchBrowser();
  await using tab = await browser.open(tma1.url);
  const { page } = tab;
  const usage = async (...args: string[]) => JSON.parse((await tma1.run(["usage", "--json", ...args])).stdout);
  const claude = new Recording("claude-code/subagent");
  const openClaw = new Recording("openclaw/jsonl-otlp-2026.4");

  await t.step("a first run says how to connect an agent, and sees it happen", async () => {
    await tab.go("");
    await page.getByText("Nothing is recorded yet").waitFor();
    await page.getByText("tma1 install --adapter claude-code").waitFor();
    equal(await page.getByText("Connected", { exact: true }).count(), 0);
    await tab.assertSound();
    equal((await tma1.run(["install", "--adapter", "claude-code"])).code, 0);
    await page.locator(".entry", { hasText: "Claude Code" }).getByText("Connected", { exact: true }).waitFor();
  });

  await t.step("it turns into the overview once something is recorded, with the recording's totals", async () => {
    await claude.deliver(tma1, "otlp", "transcripts");
    await page.getByText("Nothing is recorded yet").waitFor({ state: "detached" });
    await tma1.settled();
    await tab.go("overview?range=all");
    const { totals: { calls, ...tokens }, launches, tool_calls, tool_failures } = claude.expected;
    equal(await tab.stat("Requests"), calls);
    equal(await tab.stat("Tokens"), Object.values<number>(tokens).reduce((sum, count) => sum + count));
    ok(Math.abs(await tab.stat("Cost") - launches[0].cli_total_cost_usd) < 1e-6);

    await tab.go("performance?range=all");
    equal(await tab.stat("Failure rate"), tool_failures.total / tool_calls.total);
    const byName = (await tab.rows("By tool")).map(([name, , count]) => [name, Number(count)]);
    deepEqual(Object.fromEntries(byName), tool_calls.by_name);
  });

  await t.step("every breakdown of cost is that of tma1 usage", async () => {
    for (const other of [openClaw, new Recording("codex/resume-fork-subagent")]) {
      await other.deliver(tma1, "otlp", "transcripts");
    }
    await tma1.settled();
    for (const by of ["model", "agent", "project", "branch", "subagent", "session"]) {
      const { rows, totals } = await usage("--by", by);
      await tab.go(`cost?range=all&by=${by}`);
      equal(await tab.stat("Cost"), totals.cost_usd);
      const shown = await tab.rows("Where it went");
      equal(shown.length, rows.length, by);
      shown.forEach((cells, at) => {
        equal(Number(cells.at(-9)), rows[at].calls, by);
        ok(Math.abs(Number(cells.at(-2)!.replace(/[^\d.]/g, "")) - rows[at].cost_usd) <= 0.005, by);
      });
    }
  });

  await t.step("a filter narrows the figures, lives in the URL and goes along to the next page", async () => {
    await tab.go("cost?range=all");
    await page.getByLabel("Agent", { exact: true }).selectOption({ label: "OpenClaw" });
    await page.getByRole("link", { name: "Overview" }).click();
    await page.reload();
    await tab.loaded();
    match(page.url(), /#overview\?range=all&agent=openclaw$/);
    await tab.panel("Health").getByText(/Not connected: Codex/).waitFor();
    equal(await tab.stat("Requests"), openClaw.expected.totals.calls - openClaw.expected.totals.failed_calls);
    equal(await tab.stat("Cost"), (await usage("--agent", "openclaw")).totals.cost_usd);
    await tab.go("openclaw/tools/all");
    equal(await tab.stat("Tool calls"), openClaw.expected.totals.tool_calls);
    await tab.go("performance?range=all&tab=openclaw");
    ok(await tab.stat("Messages") > 0);
  });

  await t.step("days are the browser's own, also when its clocks change", async () => {
    // In New York the 8th has 23 hours. These are its first and last minutes, and the first of the 9th.
    const times = ["2026-03-08T05:00:00Z", "2026-03-09T03:59:00Z", "2026-03-09T04:00:00Z"];
    tma1.write(
      claudePath("spring"),
      jsonLines(...times.map((timestamp) => claudeAnswer(timestamp, 1e3, 0, { timestamp }))),
    );
    await tma1.settled();
    await using local = await browser.open(tma1.url, { timezoneId: "America/New_York" });
    await local.go(
      `overview?show=requests&from=${Date.parse("2026-02-08T05:00Z")}&to=${Date.parse("2026-03-10T04:00Z")}`,
    );
    for (const expected of [/^Mon Mar 9.*Claude Code 1$/, /^Sun Mar 8.*Claude Code 2$/]) {
      await local.page.locator(".plot").press("ArrowLeft");
      await local.page.locator(".tooltip", { hasText: expected }).waitFor();
    }
  });

  await t.step("a period can be typed, or dragged out on a chart", async () => {
    await tab.go("overview?range=all");
    await page.getByLabel("Period", { exact: true }).selectOption({ label: "Custom" });
    await page.getByLabel("From", { exact: true }).fill("2026-03-08T00:00");
    await page.getByLabel("To", { exact: true }).fill("2026-03-10T00:00");
    await eventually(async () => await tab.stat("Requests") === 3);
    await tab.loaded();
    const { x, y, width } = (await page.locator(".u-over").boundingBox())!;
    await page.mouse.move(x + 2, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width / 3, y + 50, { steps: 4 });
    await page.mouse.up();
    await eventually(async () => await tab.stat("Requests") === 1);
    await tab.assertSound();
  });

  await t.step("recorded HTML stays text, and a model without a price is called out", async () => {
    const line = { timestamp: new Date().toISOString(), cwd: `/${HOSTILE.replaceAll("/", "")}`, gitBranch: HOSTILE };
    const answer = claudeAnswer("hostile", 5, 5, line);
    const use = { type: "tool_use", id: "t1", name: HOSTILE, input: {} };
    const said = (content: unknown) => ({
      type: "user",
      uuid: crypto.randomUUID(),
      ...line,
      message: { role: "user", content },
    });
    const result = { type: "tool_result", tool_use_id: "t1", content: HOSTILE, is_error: true };
    const message = { ...answer.message, model: HOSTILE, content: [use] };
    tma1.write(claudePath("hostile"), jsonLines(said(`Look: ${HOSTILE}`), { ...answer, message }, said([result])));
    await tma1.settled();
    for (const view of ["overview?", "cost?by=branch&", "performance?", "performance?tab=models&"]) {
      await tab.go(`${view}range=all`);
      ok(await page.locator(".content").getByText(HOSTILE).count() > 0, view);
      equal(await page.locator("body img, body script").count(), 0);
    }
    await tab.go("cost?range=all");
    const unpriced = (await usage()).totals.unpriced_calls;
    match(await page.getByRole("note").innerText(), new RegExp(`leaves out ${unpriced} .* No price is known for <img`));
  });

  await t.step("each view is sound: light and wide, dark and narrow in Chinese", async () => {
    await using narrow = await browser.open(tma1.url, {
      colorScheme: "dark",
      locale: "zh-CN",
      viewport: { width: 390, height: 800 },
    });
    for (const view of VIEWS) {
      for (const one of [tab, narrow]) {
        await one.go(`${view}range=all`);
        await one.assertSound();
      }
    }
    equal(await narrow.page.locator("h1").innerText(), "接入");
  });

  await t.step("a mistyped link or an empty period leads back to the data", async () => {
    await tab.go("nowhere/%E0");
    equal(await page.locator("h1").innerText(), "There is no such page");
    await tab.go("cost?range=soon&from=x&to=1e99&by=constructor&model=none");
    await page.getByRole("link", { name: "Show everything recorded" }).click();
    await tab.panel("Where it went").getByText("gpt-5.4", { exact: true }).waitFor();
    await tab.assertSound();
  });

  await t.step("keys change the page, and the theme and language are remembered", async () => {
    await tab.go("overview?range=all");
    await page.keyboard.type("gc");
    await eventually(() => page.url().endsWith("#cost?range=all"));
    await page.getByLabel("Theme").selectOption({ label: "Dark" });
    await page.getByLabel("Language").selectOption({ label: "Español" });
    await page.reload();
    await tab.loaded();
    deepEqual([await page.locator("html").getAttribute("data-theme"), await page.title()], ["dark", "Coste · tma1"]);
    await page.getByLabel("Idioma").selectOption({ label: "English" });
  });

  await t.step("it says when the server is gone, and recovers", async () => {
    await tma1.stop();
    await page.getByRole("button", { name: "Refresh" }).click();
    await page.getByText("tma1 does not answer").first().waitFor();
    await tma1.start();
    await page.getByRole("button", { name: "Refresh" }).click();
    await page.getByRole("alert").first().waitFor({ state: "detached" });
    await tab.loaded();
    ok(await tab.stat("Cost") > 0);
  });
});
