import { join } from "node:path";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, medianTime, megabytes, ms, resourcesOf, timed } from "../benchmark.ts";
import { ccusageOn } from "../ccusage.ts";
import { bytesIn } from "../history/generate.ts";
import { type History, history, untilImported, withTranscripts } from "../history/mod.ts";

interface Cost {
  time: number;
  peakMemory: number;
}

/** The first import and the restart after it, for a tenth of the history and then for all of it. */
export default async function* (): AsyncGenerator<Figure> {
  const whole = await history();
  const small = yield* measure(await history(`${Math.ceil(Math.floor(whole.bytes / 1e6) / 10 - 0.5)}MB`));
  const large = yield* measure(whole);
  const [time, memory] = [large.time / small.time, large.peakMemory / small.peakMemory];
  yield {
    what: "Ten times the history: time",
    measured: `${time.toFixed(1)}x`,
    against: "at most 12x",
    met: time <= 12,
  };
  yield {
    what: "Ten times the history: peak memory",
    measured: `${memory.toFixed(2)}x`,
    against: "at most 1.5x",
    met: memory <= 1.5,
  };
}

async function* measure(past: History): AsyncGenerator<Figure, Cost> {
  const { size, bytes } = past;
  const ccusage = await ccusageOn(past.home);
  const peer = await medianTime(3, () => ccusage());

  await using tma1 = withTranscripts(new Tma1(), past);
  const time = await timed(() => tma1.start().then(() => untilImported(tma1)));
  const { peakMemory, cpu } = resourcesOf(tma1.process!.pid);
  yield {
    what: `First import, ${size} (${past.sessions} sessions)`,
    measured: `${ms(time)}, ${(bytes / 1e3 / time).toFixed(0)} MB/s`,
    against: `${(time / peer).toFixed(1)}x ccusage's ${ms(peer)}; at most 25x`,
    met: time <= 25 * peer,
  };
  yield { what: "  CPU time", measured: ms(cpu) };
  yield {
    what: "  Peak memory",
    measured: megabytes(peakMemory),
    against: "under 600 MB",
    met: peakMemory < 600,
  };
  const [{ calls }] = await tma1.query("SELECT count(*) AS calls FROM tma1_llm_calls");
  yield {
    what: "  Calls",
    measured: String(calls),
    against: `${past.totals.calls} written`,
    met: calls === past.totals.calls,
  };

  await tma1.stop();
  const stored = bytesIn(join(tma1.dataDir, "data"));
  yield {
    what: "  Store and search index",
    measured: `${(stored / 1e6).toFixed(0)} MB, ${(100 * stored / bytes).toFixed(0)}%`,
    against: "under 50% of the transcripts",
    met: stored < bytes / 2,
  };

  const ready = await timed(() => tma1.start());
  const caughtUp = ready + await timed(() => untilImported(tma1));
  const { bytesRead = 0 } = (await tma1.status()).transcripts;
  yield { what: "  Restart, ready", measured: ms(ready), against: "under 1 s", met: ready < 1000 };
  yield { what: "  Restart, nothing pending", measured: ms(caughtUp) };
  yield { what: "  Restart, read again", measured: `${bytesRead} bytes`, against: "none", met: bytesRead === 0 };
  return { time, peakMemory };
}
