import { spawn } from "node:child_process";
import { once } from "node:events";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, median, ms, timed } from "../benchmark.ts";

const CASES = [
  { size: "1 KB", bytes: 1000, runs: 300, target: "2x faster", maxRatio: 0.5 },
  { size: "20 KB", bytes: 20_000, runs: 100 },
  { size: "500 KB", bytes: 500_000, runs: 60, target: "within 20%", maxRatio: 1.2 },
];

/** The installed script against the shortest script that uses curl, from process start to exit, on one server. */
export default async function* (): AsyncGenerator<Figure> {
  await using tma1 = await Tma1.start();
  await tma1.run(["install"]);
  const post = `curl -s -m 1 -H 'Content-Type: application/json' --data-binary @- ${tma1.url}/api/hooks`;
  const scripts = [
    `${tma1.dataDir}/hooks/tma1-hook.sh`,
    tma1.write("curl.sh", `#!/bin/bash\n${post}\nexit 0\n`, { mode: 0o700 }),
  ];

  let sent = 0;
  for (const { size, bytes, runs, target, maxRatio } of CASES) {
    const times = scripts.map((): number[] => []);
    // They take turns, each against a server at rest, so that neither pays for storing the other's payload.
    for (let run = 0; run < runs * scripts.length; run++) {
      const payload = readPayload(tma1.home, sent++, bytes);
      const turn = run % scripts.length;
      times[turn]!.push(await timed(() => runScript(scripts[turn]!, payload)));
      await tma1.settled();
    }
    const [ours = NaN, curl = NaN] = times.map(median);
    yield {
      what: `Hook script, ${size} payload, median`,
      measured: `${ms(ours)} (${(ours / curl).toFixed(2)} of curl's)`,
      against: `bash and curl ${ms(curl)}${target ? `; ${target}` : ""}`,
      met: maxRatio === undefined ? undefined : ours / curl <= maxRatio,
    };
  }

  // A script that gave up would look fast.
  const [{ stored }] = await tma1.query("SELECT count(*) AS stored FROM tma1_hook_events");
  yield { what: "Hooks stored", measured: String(stored), against: `${sent} sent`, met: stored === sent };
}

function readPayload(cwd: string, call: number, bytes: number): Uint8Array {
  const line = '  const total = items.reduce((sum, item) => sum + item.price, 0); // "net", in €\n';
  const path = `${cwd}/src/file_${call}.ts`;
  return new TextEncoder().encode(JSON.stringify({
    hook_event_name: "PostToolUse",
    session_id: "bench",
    cwd,
    tool_name: "Read",
    tool_use_id: `toolu_${call}`,
    tool_input: { file_path: path },
    tool_response: { type: "text", file: { content: line.repeat((bytes - 250) / JSON.stringify(line).length) } },
  }));
}

async function runScript(path: string, payload: Uint8Array): Promise<void> {
  const child = spawn(path, { env: { PATH: Deno.env.get("PATH"), LANG: "C.UTF-8" } });
  child.stdout.resume();
  child.stdin.end(payload);
  await once(child, "close");
}
