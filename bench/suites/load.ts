import { setTimeout as sleep } from "node:timers/promises";
import { Tma1 } from "../../tests/support/server.ts";
import { ShopSession } from "../../tests/support/shop_session.ts";
import { type Figure, median, megabytes, ms, percentile, resourcesOf, timed } from "../benchmark.ts";
import { history, untilImported, withTranscripts } from "../history/mod.ts";
import { Flood } from "../otlp_flood.ts";

const MAX_LOAD_MS = Number(Deno.env.get("BENCH_SECONDS") ?? 30) * 1000;
const HEAVY_SQL = `SELECT count(DISTINCT md5(a.span_id || b.span_id)) FROM
  (SELECT span_id FROM opentelemetry_traces LIMIT 1500) a, (SELECT span_id FROM opentelemetry_traces LIMIT 1000) b`;
const REST_MS = 60_000;
/** A whole round of the search for transcripts that the watches missed. */
const IDLE_MS = 120_000;

/** Hooks while an import, an OTLP flood and a heavy statement all run, and then the server at rest. */
export default async function* (): AsyncGenerator<Figure> {
  const flood = new Flood("traces");
  await using session = new ShopSession(withTranscripts(new Tma1(), await history()), { "package.json": "{}" });
  const { tma1 } = session;
  await tma1.start();
  await session.hook("SessionStart", { source: "startup" });

  // Only hooks that meet all three count, so the load ends with the import.
  const end = performance.now() + MAX_LOAD_MS;
  let loaded = true;
  let statements = 0;
  const times: number[] = [];
  const repeat = async (step: () => Promise<unknown>): Promise<void> => {
    while (loaded) await step();
  };
  await Promise.all([
    repeat(async () => {
      await sleep(250);
      loaded = performance.now() < end && (await tma1.status()).transcripts.files_pending > 0;
    }),
    flood.send(tma1, 8, () => loaded),
    repeat(async () => {
      const reply = await fetch(`${tma1.url}/api/query`, { method: "POST", body: JSON.stringify({ sql: HEAVY_SQL }) });
      if ((await reply.json()).output) statements++;
    }),
    repeat(async () => {
      const call = { tool_name: "Read", tool_input: { file_path: `${session.root}/${times.length}.ts` } };
      const tool_use_id = `call-${times.length}`;
      for (const event of ["PreToolUse", "PostToolUse"]) {
        times.push(await timed(() => session.hook(event, { ...call, tool_use_id })));
        await sleep(10);
      }
    }),
  ]);
  const p99 = percentile(times, 99);
  yield {
    what: "Load: an import, spans and statements",
    measured: `${flood.acknowledged} and ${statements}`,
    against: "above 0",
    met: flood.acknowledged > 0 && statements > 0,
  };
  yield { what: `Hook reply under that load, median of ${times.length}`, measured: ms(median(times)) };
  yield { what: "Hook reply under that load, p99", measured: ms(p99), against: "under 20 ms", met: p99 < 20 };

  await untilImported(tma1);
  yield* atRest(tma1, "that load");

  await using busy = await ShopSession.start({ "package.json": "{}" });
  const tool_response = { file: { content: "export const total = 0;\n".repeat(100) } };
  for (let call = 0; call < 10_000; call++) await busy.read(`src/part_${call % 400}.ts`, { tool_response });
  await busy.tma1.settled();
  yield* atRest(busy.tma1, "10,000 tool calls");
}

async function* atRest({ process }: Tma1, after: string): AsyncGenerator<Figure> {
  await sleep(REST_MS);
  const { memory, peakMemory, cpu } = resourcesOf(process!.pid);
  await sleep(IDLE_MS);
  const share = 100 * (resourcesOf(process!.pid).cpu - cpu) / IDLE_MS;
  yield {
    what: `Memory a minute after ${after}`,
    measured: `${megabytes(memory)} (peak ${peakMemory.toFixed(0)})`,
    against: "under 200 MB",
    met: memory < 200,
  };
  yield { what: "  CPU from then on", measured: `${share.toFixed(2)}%`, against: "under 0.5%", met: share < 0.5 };
}
