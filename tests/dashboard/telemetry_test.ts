/** The traces and metrics pages, in a browser against a real server. */
import { deepEqual, equal, match } from "node:assert/strict";
import { launchBrowser } from "../support/browser.ts";
import { spanOf, spansExport } from "../support/otlp_exports.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";

const HOSTILE =
  '<img src="http://127.0.0.1:9/x.png" onerror="alert(1)"> [run](javascript:alert(2)) ![p](http://127.0.0.1:9/y)';

Deno.test("the traces and metrics pages", async (t) => {
  await using tma1 = await Tma1.start();
  await using browser = await launchBrowser();
  await using tab = await browser.open(tma1.url);
  const { page } = tab;
  const recording = new Recording("genai/otel-openai-chat");
  const { in_otlp: sent } = recording.expected;
  const hostile = spanOf(7, {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "odd-model",
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content: HOSTILE }] }]),
    "shop.retries": 3,
  }, Date.now() - 60_000);

  await t.step("without data they say where it comes from", async () => {
    for (const view of ["traces", "metrics"]) {
      await tab.go(view);
      await page.getByText(/export OpenTelemetry/).waitFor();
    }
  });

  await t.step("the traces hold the recording's spans and tokens", async () => {
    await recording.deliver(tma1, "otlp");
    await tma1.settled();
    await page.reload();
    await tab.go("traces?range=all");
    const links = await tab.panel("Traces").locator("tbody a").evaluateAll((all: HTMLAnchorElement[]) =>
      all.map(({ hash }) => hash)
    );
    const totals = { spans: 0, tokens: 0 };
    for (const link of links) {
      await tab.go(link.slice(1));
      totals.spans += await page.getByRole("treeitem").count();
      totals.tokens += await tab.stat("Tokens");
    }
    deepEqual(totals, { spans: sent.spans, tokens: sent.input_total + sent.output });
    await tab.go("traces?range=all&status=failed");
    equal((await tab.rows("Traces")).length, sent.usage_spans_with_error);
  });

  await t.step("a span shows the conversation that its log records hold, and leads to its session", async () => {
    const [{ trace_id }] = await tma1.query(
      "SELECT trace_id FROM opentelemetry_traces WHERE span_name LIKE 'chat%' GROUP BY 1 HAVING count(*) = 2",
    );
    await tab.go(`traces?range=all&q=${trace_id}`);
    await tab.panel("Traces").locator("tbody a").press("Enter");
    await page.locator(".span-message", { hasText: "Tool result" }).waitFor();
    await page.getByRole("tree").press("Home");
    await eventually(() => page.url().includes("span="));
    await page.getByRole("link", { name: "Open its session" }).click();
    await page.locator(".turn.tool").first().waitFor();
  });

  await t.step("recorded text stays inert, and an attribute or a model finds its trace", async () => {
    await tma1.otlp(
      "traces",
      spansExport([{ ...hostile, name: HOSTILE }, spanOf(8, { "shop.retries": 30 }, Date.now() - 60_000)]),
    );
    await tma1.settled();
    await tab.go(`traces/${hostile.traceId}`);
    match(await page.locator(".span-message").innerText(), /<img src/);
    equal(await page.locator('main :is(img, script, a[href^="javascript"])').count(), 0);
    await page.getByRole("link", { name: "Attributes" }).click();
    await page.getByRole("link", { name: "3", exact: true }).click();
    await tab.panel("Traces").waitFor();
    await tab.loaded();
    equal((await tab.rows("Traces")).length, 1);
    await tab.go("traces?range=all&model=odd-model");
    equal((await tab.rows("Traces")).length, 1);
  });

  await t.step("a cumulative metric has the recording's tokens", async () => {
    await tab.go("metrics?range=all");
    await page.getByRole("link", { name: "gen_ai.client.token.usage" }).click();
    await page.getByRole("link", { name: "Sum", exact: true }).click();
    await page.getByRole("combobox", { name: "Split by" }).selectOption({ label: "By gen_ai.token.type" });
    await tab.loaded();
    deepEqual(await tab.rows("Over the whole period"), [["input", sent.input_total.toLocaleString("en")], [
      "output",
      `${sent.output}`,
    ]]);
  });

  await t.step("every view is sound in both themes, and in a narrow window in another language", async () => {
    await using other = await browser.open(tma1.url, {
      colorScheme: "dark",
      locale: "zh-CN",
      viewport: { width: 390, height: 800 },
    });
    const trace = `traces/${hostile.traceId}`;
    for (
      const view of [
        "traces?range=all",
        trace,
        `${trace}?part=attributes`,
        "metrics?range=all&stat=p95&by=gen_ai.request.model",
      ]
    ) {
      for (const one of [tab, other]) {
        await one.go(view);
        await one.assertSound();
      }
    }
  });
});
