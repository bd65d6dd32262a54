import type { Tab } from "../tests/support/browser.ts";
import { type Figure, ms, percentile } from "./benchmark.ts";

export const LONG_SESSION_MESSAGES = 10_000;

const RUNS = 5;
const FRAMES = 240;
/** A hard flick of the wheel, kept up. */
const PIXELS_PER_FRAME = 120;
const VIEWS = [
  ["opens", "", ".turn"],
  ["opens at a late tool call", "?tool=toolu_400_1", '.turn[aria-current="true"]'],
  ["opens its context", "?tab=context", ".plot canvas"],
  ["opens its whole waterfall", "?tab=waterfall&turn=all", ".waterfall-row"],
] as const;

/** Of a session that `writeLongSession` made. */
export async function* longSessionFigures(tab: Tab, sessionId: string): AsyncGenerator<Figure> {
  const name = `A session of ${LONG_SESSION_MESSAGES.toLocaleString("en")} messages`;
  for (const [what, query, selector] of VIEWS) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await timeToDraw(tab, `sessions/${sessionId}${query}`, selector));
    const time = percentile(runs, 50);
    yield { what: `${name} ${what}`, measured: ms(time), against: "under 500 ms", met: time < 500 };
  }

  await tab.go(`sessions/${sessionId}`);
  const frames = await tab.page.evaluate(async ([count, step]) => {
    const times: number[] = [];
    for (let frame = 0; frame <= count; frame++) {
      scrollBy(0, step);
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, at) => time - times[at]!);
  }, [FRAMES, PIXELS_PER_FRAME] as const);
  const [usual, slow] = [percentile(frames, 50), percentile(frames, 95)];
  yield {
    what: `${name} scrolls: frame p50, p95`,
    measured: `${ms(usual)}, ${ms(slow)}`,
    against: "p95 within two frames at 60 Hz",
    met: slow < 34,
  };
}

/** From following a link until the frame that shows `selector`. */
async function timeToDraw(tab: Tab, view: string, selector: string): Promise<number> {
  await tab.go("nowhere");
  const time = await tab.page.evaluate(async ([view, selector]) => {
    const start = performance.now();
    location.hash = view;
    while (!document.querySelector(selector)) {
      const failure = document.querySelector('.state[role="alert"]');
      if (failure) throw new Error(`${view}: ${failure.textContent}`);
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
  }, [view, selector] as const);
  await tab.loaded();
  return time;
}
