import { gzipSync } from "node:zlib";
import { launchBrowser, type Tab } from "../../tests/support/browser.ts";
import { writeLongSession } from "../../tests/support/long_session.ts";
import { type Figure, ms, percentile, resourcesOf } from "../benchmark.ts";
import { history, machineWithStore, untilImported } from "../history/mod.ts";
import { addCalls } from "../history/more_calls.ts";
import { addTelemetry } from "../history/more_telemetry.ts";
import { LONG_SESSION_MESSAGES, longSessionFigures } from "../long_session.ts";

const RANGES = ["24h", "30d", "all"];
/** Besides the first view of every page in the navigation. */
const MORE_VIEWS = [
  "cost?by=session",
  "performance?tab=models",
  "security?tab=fetch",
  "prompts?tab=prompts",
  "sessions?order=cost",
  "traces?order=slowest",
  "metrics?by=region",
];
const RUNS = 3;

/** In a real browser, on the bench history plus a million calls, and 200,000 spans and metric points. */
export default async function* (): AsyncGenerator<Figure> {
  const past = await history();
  await using tma1 = await machineWithStore(past);
  await addCalls(tma1, 1_000_000);
  await addTelemetry(tma1, 200_000);
  const long = writeLongSession(tma1, LONG_SESSION_MESSAGES);
  await tma1.start();
  await untilImported(tma1);
  await using browser = await launchBrowser();
  await using tab = await browser.open(tma1.url);

  const script = await firstScript(tab);
  yield {
    what: "First page: compressed script",
    measured: `${script.toFixed(0)} KB`,
    against: "under 200 KB",
    met: script < 200,
  };

  yield* longSessionFigures(tab, long);

  const pages = await tab.page.locator("nav a").evaluateAll((links: HTMLAnchorElement[]) =>
    links.map(({ hash }) => hash.slice(1))
  );
  for (const view of [...pages, ...MORE_VIEWS]) {
    const times = [];
    let cpu = 0;
    for (const range of RANGES) {
      const runs = [];
      const before = resourcesOf(tma1.process!.pid).cpu;
      for (let run = 0; run < RUNS; run++) {
        runs.push(await dataTime(tab, `${view}${view.includes("?") ? "&" : "?"}range=${range}`));
      }
      times.push(percentile(runs, 50));
      cpu = Math.max(cpu, (resourcesOf(tma1.process!.pid).cpu - before) / RUNS);
    }
    const what = `Data of ${view} (${RANGES.join(", ")})`;
    yield {
      what,
      measured: `${times.map(ms).join(", ")}; at most ${ms(cpu)} of server CPU`,
      against: `under 300 ms, ${past.size} + a million calls`,
      met: Math.max(...times) < 300,
    };
  }
}

/** In KB. */
async function firstScript(tab: Tab): Promise<number> {
  const bodies: Promise<Uint8Array>[] = [];
  tab.page.on("response", (response) => response.url().endsWith(".js") && bodies.push(response.body()));
  await tab.go("");
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000;
}

/** From a view's first request for data until the end of its last answer. */
async function dataTime(tab: Tab, view: string): Promise<number> {
  await tab.go("nowhere");
  await tab.page.evaluate(() => performance.clearResourceTimings());
  await tab.go(view);
  const failure = tab.page.locator('.state[role="alert"]').first();
  if (await failure.count() > 0) throw new Error(`${view}: ${await failure.textContent()}`);
  return await tab.page.evaluate(() => {
    const requests = performance.getEntriesByType("resource").filter(({ name }) => !name.includes("/assets/"));
    const start = requests[0]?.startTime ?? 0;
    return Math.max(0, ...requests.map(({ startTime, duration }) => startTime + duration - start));
  });
}
