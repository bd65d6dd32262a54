import { type Figure, medianTime, ms } from "../benchmark.ts";
import { ccusageOn } from "../ccusage.ts";
import { history, machineWithStore, untilImported, withTranscripts } from "../history/mod.ts";

/** ccusage's report, then our flags for the same. */
const REPORTS = [
  ["daily", "--by", "day", "--json"],
  ["daily", "--by", "day"],
  ["session", "--by", "session", "--json"],
] as const;
const BUCKETS = {
  input_tokens: "inputTokens",
  cache_read_tokens: "cacheReadTokens",
  cache_creation_tokens: "cacheCreationTokens",
  output_tokens: "outputTokens",
} as const;

/** `tma1 usage` beside ccusage, from the start of each process to its end. */
export default async function* (): AsyncGenerator<Figure> {
  const past = await history();
  const ccusage = await ccusageOn(past.home);
  await using tma1 = withTranscripts(await machineWithStore(past), past);
  const usage = (...flags: string[]): Promise<string> => tma1.succeed("usage", ...flags);
  await tma1.start();
  await untilImported(tma1);

  const [{ totals }, theirs] = [JSON.parse(await usage("--json")), await ccusage()];
  for (const [name, field] of Object.entries(BUCKETS)) {
    const met = totals[name] === theirs[field] && totals[name] === past.totals[field];
    yield { what: `${name}, ${past.size}`, measured: String(totals[name]), against: `ccusage ${theirs[field]}`, met };
  }
  const [cost, theirCost] = [totals.cost_usd.toFixed(2), theirs.totalCost.toFixed(2)];
  yield { what: "cost_usd", measured: cost, against: `ccusage ${theirCost}`, met: cost === theirCost };

  const peers = new Map<string, number>();
  for (const [report, ...flags] of REPORTS) {
    const peer = peers.get(report) ?? await medianTime(3, () => ccusage(report));
    peers.set(report, peer);
    const time = await medianTime(11, () => usage(...flags));
    yield {
      what: `tma1 usage ${flags.join(" ")}`,
      measured: `${ms(time)}, ${(peer / time).toFixed(1)}x faster`,
      against: `ccusage ${ms(peer)}; at least 8x`,
      met: peer >= 8 * time,
    };
  }

  await tma1.stop();
  const alone = await medianTime(5, () => usage("--json"));
  yield { what: "tma1 usage --json, no server", measured: ms(alone), against: `ccusage ${ms(peers.get("daily")!)}` };
}
