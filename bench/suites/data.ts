import { join } from "node:path";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, megabytes, ms, resourcesOf, timed } from "../benchmark.ts";
import { bytesIn } from "../history/generate.ts";
import { history, serverWith } from "../history/mod.ts";

/** Each command from its start to its end, against a running server. */
export default async function* (): AsyncGenerator<Figure> {
  const past = await history();
  await using source = await serverWith(past);
  await using target = await Tma1.start();
  const folder = join(source.home, "export");
  async function figure(what: string, tma1: Tma1, ...args: string[]): Promise<Figure> {
    const before = resourcesOf(tma1.process!.pid);
    const time = await timed(() => tma1.succeed(...args));
    const { cpu, peakMemory } = resourcesOf(tma1.process!.pid);
    return {
      what,
      measured: ms(time),
      against: `server: CPU ${ms(cpu - before.cpu)}, peak ${megabytes(peakMemory)}`,
    };
  }

  yield await figure(`Export, ${past.size} of transcripts`, source, "export", folder);
  yield { what: "  Size", measured: megabytes(bytesIn(folder) / 1e6) };
  yield await figure("Import", target, "import", folder);
  yield await figure("Import again", target, "import", folder);
  const [{ calls, id }] = await target.query("SELECT count(*) AS calls, min(session_id) AS id FROM tma1_llm_calls");
  yield {
    what: "  Calls",
    measured: String(calls),
    against: `${past.totals.calls} written`,
    met: calls === past.totals.calls,
  };
  yield await figure("Forget one session", source, "forget", "--session", id);
}
