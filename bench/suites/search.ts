import { join } from "node:path";
import { clientOf } from "../../proto/client.ts";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { ClaudeTranscript } from "../../tests/support/claude_transcript.ts";
import { eventually } from "../../tests/support/server.ts";
import { type Figure, median, medianTime, megabytes, ms, percentile, resourcesOf, timed } from "../benchmark.ts";
import { history, serverWith } from "../history/mod.ts";
import { queriesFor } from "../search_queries.ts";

/** Search across all projects and all time, beside `rg -i` over the transcripts. */
export default async function* (): AsyncGenerator<Figure> {
  const past = await history();
  await using tma1 = await serverWith(past);
  const client = clientOf(SearchService, tma1.url);
  const kinds = await queriesFor(tma1, past);
  await client.search({ query: "warm" });

  const all: number[] = [];
  for (const [kind, queries] of Object.entries(kinds)) {
    const times: number[] = [];
    let answered = 0;
    for (const query of queries) {
      times.push(
        await timed(async () => answered += Math.sign((await client.search({ query, limit: 5 })).sessions.length)),
      );
    }
    all.push(...times);
    const measured = `p50 ${ms(median(times))}, worst ${ms(Math.max(...times))}`;
    yield { what: `Search, ${kind}`, measured: `${measured}; ${answered} of ${queries.length} found` };
  }
  const p95 = percentile(all, 95);
  const what = `Search, ${past.size}, p95 of ${all.length} queries, each asked once`;
  yield { what, measured: ms(p95), against: "under 100 ms", met: p95 < 100 };

  // ripgrep's best case: one rare word, files in the page cache, and only their names to print.
  const folders = [".claude", ".codex"].map((folder) => join(past.home, folder));
  const rg = new Deno.Command("rg", { args: ["-il", "--no-ignore", "--hidden", past.rareTerm, ...folders] });
  const peer = await medianTime(5, () => rg.output());
  const rare = await medianTime(5, () => client.search({ query: past.rareTerm }));
  const whole = await medianTime(5, () => tma1.run(["search", "--all-projects", past.rareTerm]));
  const beside = (time: number): string => `${(peer / time).toFixed(1)}x faster than rg -i's ${ms(peer)}`;
  for (const [what, time] of [["  A rare word", rare], ["  The median query", median(all)]] as const) {
    yield { what, measured: ms(time), against: `${beside(time)}; at least 5x`, met: peer >= 5 * time };
  }
  yield { what: "  `tma1 search`, the whole process", measured: ms(whole), against: beside(whole) };

  const session = new ClaudeTranscript(tma1);
  const delays = [];
  for (const query of ["quokka", "axolotl", "pangolin", "tapir"]) {
    session.prompt(query);
    delays.push(await timed(() => eventually(async () => (await client.search({ query })).sessions.length > 0)));
  }
  const delay = Math.max(...delays);
  yield { what: "From written to found, worst of 4", measured: ms(delay), against: "under 2 s", met: delay < 2000 };
  yield { what: "The server's peak memory", measured: megabytes(resourcesOf(tma1.process!.pid).peakMemory) };
}
