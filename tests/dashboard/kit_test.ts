import { build, stop } from "esbuild";
import { deepEqual, equal, ok } from "node:assert/strict";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.ts";

const ELSEWHERE = "http://127.0.0.1:9";

Deno.test("the dashboard's kit", async (t) => {
  const entryPoints = [join(import.meta.dirname!, "../support/kit_page.tsx")];
  const options = { bundle: true, write: false, outdir: "kit", jsx: "automatic", jsxImportSource: "preact" } as const;
  const [script, styles] = (await build({ entryPoints, ...options })).outputFiles;
  await stop();
  const html = `<!DOCTYPE html><html lang="en"><title>Kit</title><style>${styles!.text}</style><main></main>`;
  const headers = { "content-type": "text/html; charset=utf-8" };
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(html, { headers }),
  );
  await using browser = await launchBrowser();
  await using tab = await browser.open(`http://127.0.0.1:${server.addr.port}`);
  const { page } = tab;
  await tab.go("");
  await page.evaluate(`document.body.replaceChildren(); ${script!.text}`);
  const show = (name: string, value: unknown) => page.evaluate(`${name}(${JSON.stringify(value)})`);
  const texts = (selector: string) => page.locator(selector).allTextContents();

  await t.step("Markdown becomes elements", async () => {
    await show(
      "showMarkdown",
      "# Plan\n\n3. **a** & `<b>`\n4. b\n\n- [x] done\n\n|k|v|\n|-|-:|\n|x|1|\n\n```ts\nif (a < b) {}\n```",
    );
    deepEqual(await texts(".heading, li, td, pre"), ["Plan", "a & <b>", "b", "☑ done", "x", "1", "if (a < b) {}"]);
    equal(await page.locator("ol").getAttribute("start"), "3");
    await tab.assertSound();
  });

  await t.step("HTML, script links and remote images stay inert", async () => {
    const tags = [
      `<img src="${ELSEWHERE}/a.png" onerror="alert(1)">`,
      "<script>alert(2)</script>",
      `<iframe src="${ELSEWHERE}"></iframe>`,
    ];
    const links = [
      "[a](javascript:alert(3))",
      "[b]( JaVaScRiPt:alert(4))",
      "[c](data:text/html,x)",
      "[d](/api/query)",
      "<javascript:alert(5)>",
    ];
    await show(
      "showMarkdown",
      [...tags, `In a line: ${tags.join(" ")}`, ...links, `![chart](${ELSEWHERE}/b.png)`].join("\n\n"),
    );
    equal(await page.locator(".markdown :is(img, script, iframe)").count(), 0);
    for (const tag of tags) equal((await page.locator(".markdown").innerText()).split(tag).length, 3, tag);
    deepEqual(await texts(".markdown a"), ["[Image: chart]"]);
    await tab.assertSound();
  });

  await t.step("text nested past any limit is still shown", async () => {
    await show("showMarkdown", `${">".repeat(20_000)} deep`);
    ok((await page.locator(".markdown").innerText()).includes("deep"));
  });

  await t.step("a waterfall draws only the rows in sight, and follows the keys", async () => {
    const children = Array.from(
      { length: 10_000 },
      (_, at) => ({ id: `${at}`, parentId: "root", label: `Step ${at}`, start: at, end: at + 900, failed: at === 1 }),
    );
    await show("showSteps", [
      { id: "root", label: "Request", detail: "all of it", start: 0, end: 11_000 },
      ...children,
    ]);
    const [tree, current] = [page.getByRole("tree"), page.getByRole("treeitem", { selected: true })];
    ok(await page.getByRole("treeitem").count() < 60);
    await tree.press("End");
    await current.getByText("Step 9999").waitFor();
    ok((await tree.boundingBox())!.height <= 520);
    await tree.press("Home");
    await current.getByText("Request").waitFor();
    await tab.assertSound();
    await tree.press("ArrowLeft");
    await page.getByText("Step 0", { exact: true }).waitFor({ state: "detached" });
    equal(await page.getByRole("treeitem").count(), 1);
  });
});
