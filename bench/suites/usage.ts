import { type Figure, ms, percentile, samples } from "../benchmark.ts";
import { ccusageOn } from "../ccusage.ts";
import { history, machineWithStore, untilImported, withTranscripts } from "../history/mod.ts";

const REPORTS = [["daily", "--by", "day", "--json"], ["daily", "--by", "day"], [
  "session",
  "--by",
  "session",
  "--json",
]];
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
  const usage = async (...flags: string[]): Promise<string> => {
    const { code, stdout, stderr } = await tma1.run(["usage", ...flags]);
    if (code !== 0) throw new Error(stderr);
    return stdout;
  };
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
  for (const [report, ...flags] of REPORTS as [string, ...string[]][]) {
    const peer = peers.get(report) ?? percentile(await samples(3, () => ccusage(report)), 50);
    peers.set(report, peer);
    const time = percentile(await samples(11, () => usage(...flags)), 50);
    yield {
      what: `tma1 usage ${flags.join(" ")}`,
      measured: `${ms(time)}, ${(peer / time).toFixed(1)}x faster`,
      against: `ccusage ${ms(peer)}; at least 8x`,
      met: peer >= 8 * time,
    };
  }

  await tma1.stop();
  const alone = percentile(await samples(5, () => usage("--json")), 50);
  yield { what: "tma1 usage --json, no server", measured: ms(alone), against: `ccusage ${ms(peers.get("daily")!)}` };
}
