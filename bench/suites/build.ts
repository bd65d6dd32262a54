import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, medianTime, megabytes, ms, resourcesOf, timed } from "../benchmark.ts";

const FORMAT = "[%.0f] Compiling packages/shop/src/cart/discounts.ts for the production target";
const ERROR = "src/cart.ts(3,7): error TS2322: the last line";
/** Memory is flat if four times the lines take no more than this much of it. */
const FLAT = 1.2;

/** A command's output through `tma1 build`, with the server recording. */
export default async function* (): AsyncGenerator<Figure> {
  await using tma1 = await Tma1.start();
  const overhead = await medianTime(9, () => tma1.run(["build", "true"]));
  yield { what: "tma1 build true, median", measured: ms(overhead) };

  let fewest: number | undefined;
  for (const lines of [250_000, 1_000_000, 4_000_000]) {
    const { elapsed, peakMemory, passed } = await pump(tma1, lines);
    const what = `${lines.toLocaleString("en")} lines`;
    yield { what: `${what}, time`, measured: ms(elapsed), against: "every line passed on", met: passed === lines + 1 };
    fewest ??= peakMemory;
    yield {
      what: `${what}, peak memory`,
      measured: megabytes(peakMemory),
      ...lines === 1_000_000 && { against: "within 20% of a quarter of the lines", met: peakMemory <= FLAT * fewest },
    };
  }
  const errors = await tma1.query("SELECT 1 FROM tma1_build_events WHERE event_type = 'output' AND line_no = 3");
  yield {
    what: "Errors found on the last line",
    measured: String(errors.length),
    against: "3",
    met: errors.length === 3,
  };
}

async function pump(tma1: Tma1, lines: number): Promise<{ elapsed: number; peakMemory: number; passed: number }> {
  // The command waits for its input to end, so that our process is still there to be measured.
  const script = `seq -f '${FORMAT}' ${lines}; echo '${ERROR}'; cat; exit 1`;
  const child = tma1.spawn(["build", "sh", "-c", script], { stdin: "piped", stderr: "inherit" });
  let passed = 0;
  const elapsed = await timed(async () => {
    for await (const chunk of child.stdout.values({ preventCancel: true })) {
      for (let at = -1; (at = chunk.indexOf(0x0a, at + 1)) >= 0;) passed++;
      if (passed > lines) break;
    }
  });
  const { peakMemory } = resourcesOf(child.pid);
  await child.stdin.close();
  await child.output();
  return { elapsed, peakMemory, passed };
}
