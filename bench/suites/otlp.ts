import { setTimeout as sleep } from "node:timers/promises";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, megabytes, resourcesOf, timed } from "../benchmark.ts";
import { Flood } from "../otlp_flood.ts";

const SECONDS = Number(Deno.env.get("BENCH_SECONDS") ?? 30);
const SENDERS = 16;
const TARGET = 20_000;

/** As many records as the server takes. It is then killed, and must still have all that it acknowledged. */
export default async function* (): AsyncGenerator<Figure> {
  for (const [signal, what] of [["traces", "Spans, one in eight a model call"], ["logs", "Log records"]] as const) {
    const flood = new Flood(signal);
    await using tma1 = await Tma1.start();
    const end = performance.now() + SECONDS * 1000;
    const earlier = sleep(SECONDS * 1000 * 2 / 3).then(() => flood.acknowledged);
    const time = await timed(() => flood.send(tma1, SENDERS, () => performance.now() < end));
    const { peakMemory, cpu } = resourcesOf(tma1.process!.pid);
    const rates = [
      [`${what}, for ${SECONDS} s`, 1000 * flood.acknowledged / time],
      ["  The last third of it", (flood.acknowledged - await earlier) / (time / 1000 - SECONDS * 2 / 3)],
    ] as const;
    for (const [what, rate] of rates) {
      yield { what, measured: `${rate.toFixed(0)} a second`, against: `at least ${TARGET}`, met: rate >= TARGET };
    }
    yield { what: "  CPU time for each", measured: `${(1000 * cpu / flood.acknowledged).toFixed(0)} µs` };
    yield { what: "  Peak memory", measured: megabytes(peakMemory) };

    await tma1.restart("SIGKILL");
    const [{ stored }] = await tma1.query(`SELECT count(*) AS stored FROM opentelemetry_${signal}`);
    yield {
      what: "  There after kill -9",
      measured: String(stored),
      against: `${flood.acknowledged} acknowledged`,
      met: stored === flood.acknowledged,
    };
  }
}
