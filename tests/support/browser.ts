import axe from "axe-core";
import { deepEqual } from "node:assert/strict";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { onPath } from "./on_path.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"];

function findChromium() {
  const found = Deno.env.get("CHROMIUM") ?? onPath(...NAMES);
  if (!found) throw new Error("The dashboard's tests need Chromium. Put it on PATH, or set CHROMIUM to its path.");
  return found;
}

/** Chromium, for one file of tests: `await using browser = await launchBrowser()`. Run `deno task bundle` first. */
export async function launchBrowser() {
  // No name or address but this machine's resolves, so a request that slipped through could reach nothing.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  return {
    /** A fresh tab on a server's dashboard. `locale`, `colorScheme`, `viewport` and `timezoneId` are among the options. */
    async open(serverUrl: string, options: BrowserContextOptions = {}) {
      const defaults = { viewport: { width: 1440, height: 900 }, locale: "en-US", timezoneId: "UTC" };
      const context = await browser.newContext({ ...defaults, reducedMotion: "reduce", ...options });
      context.setDefaultTimeout(60_000);
      return new Tab(await context.newPage(), serverUrl);
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}

/** Keeps a list of what should never happen: console errors, exceptions, dialogs, and requests to other hosts. */
export class Tab {
  problems: string[] = [];

  constructor(readonly page: Page, readonly serverUrl: string) {
    page.on("console", (message) => message.type() === "error" && this.problems.push(`Console: ${message.text()}`));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== serverUrl) {
        this.problems.push(`A request to another host: ${request.url()}`);
      }
    });
    page.on("pageerror", (error) => this.problems.push(`Exception: ${error.stack}`));
    page.on("dialog", (dialog) => {
      this.problems.push(`A dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
  }

  /** Opens a view such as `cost?range=7d`, and waits for its data. */
  async go(view: string) {
    await this.page.goto(`${this.serverUrl}/#${view}`);
    await this.loaded();
  }

  /** Waits until nothing has been loading for a few frames in a row. */
  async loaded() {
    await this.page.waitForFunction(async () => {
      for (let frame = 0; frame < 4;) {
        await new Promise(requestAnimationFrame);
        frame = document.querySelector("main") && !document.querySelector('[aria-busy="true"]') ? frame + 1 : 0;
      }
      return true;
    });
  }

  panel(title: string) {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  /** The unrounded figure of a stat tile. */
  async stat(label: string) {
    const tile = this.page.locator(".stat", { has: this.page.getByText(label, { exact: true }) });
    return Number(await tile.locator("data").getAttribute("value") ?? NaN);
  }

  /** The text of each cell of a panel's table. */
  rows(title: string) {
    return this.panel(title).locator("tbody tr").evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent!.trim()))
    );
  }

  /** Fails on any problem so far, a panel that failed, a page wider than the window, or a serious axe finding. */
  async assertSound() {
    await this.page.evaluate(axe.source);
    const found = await this.page.evaluate(async () => {
      const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ["violations"],
      });
      const { scrollWidth, clientWidth } = document.documentElement;
      return [
        ...violations.filter(({ impact }) => impact === "serious" || impact === "critical")
          .map(({ id, nodes }) => `axe ${id}: ${nodes[0]!.html} ${nodes[0]!.failureSummary}`),
        ...[...document.querySelectorAll('.state[role="alert"]')].map(({ textContent }) => `Failed: ${textContent}`),
        ...scrollWidth > clientWidth ? [`The page is ${scrollWidth} px wide in a window of ${clientWidth}`] : [],
      ];
    });
    deepEqual([...this.problems, ...found], [], this.page.url());
  }

  [Symbol.asyncDispose]() {
    return this.page.context().close();
  }
}
