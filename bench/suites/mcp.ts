import { McpClient } from "../../tests/support/mcp_client.ts";
import type { Tma1 } from "../../tests/support/server.ts";
import { type Figure, median, megabytes, ms, percentile, resourcesOf, samples, timed } from "../benchmark.ts";
import { history, serverWith } from "../history/mod.ts";

const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
};

/** How soon `mcp-serve` is up, and each tool as the SDK's client sees it. */
export default async function* (): AsyncGenerator<Figure> {
  const past = await history();
  await using tma1 = await serverWith(past);
  const launches = [];
  for (let run = 0; run < 12; run++) launches.push(await launch(tma1));
  const time = median(launches.map(({ time }) => time));
  const memory = median(launches.map(({ memory }) => memory));
  yield { what: "Launch to `initialize` answered", measured: ms(time), against: "under 150 ms", met: time < 150 };
  yield { what: "  Memory then", measured: megabytes(memory), against: "under 70 MB", met: memory < 70 };

  await using client = await McpClient.connect(tma1);
  const [usual, largest] = [past.rareSessionIds[0], past.largestSessionId];
  const ever = { project: "*", since_min: 1e7 };
  const calls: [string, string, object, number?][] = [
    ["get_context_bundle", "", {}],
    ["get_session_state", "", { verbose: true }],
    ["get_session_state", ", the largest session", { session_id: largest, verbose: true }],
    ["get_anomalies", "", {}],
    ["get_build_status", "", {}],
    ["get_external_changes", "", {}],
    ["get_project_state", "", {}],
    ["get_peer_sessions", "", { ...ever, project: past.projects[0] }],
    ["get_peer_sessions", ", in full, all projects", { ...ever, detail: "full" }],
    ["get_session_transcript", "", { session_id: usual }],
    ["get_session_transcript", ", the largest session", { session_id: largest }],
    ["exec_query", "", { sql: "SELECT model, sum(cost_usd) FROM tma1_llm_calls GROUP BY model" }],
    ["search_sessions", ", all projects", { ...ever, query: past.rareTerm }, 100],
  ];
  for (const [tool, which, args, target = 50] of calls) {
    const times = await samples(20, () => client.call(tool, args, { sessionId: usual }));
    const p95 = percentile(times, 95);
    const measured = `p50 ${ms(median(times))}, p95 ${ms(p95)}`;
    yield { what: tool + which, measured, against: `under ${target} ms`, met: p95 < target };
  }
  yield { what: "Memory after those calls", measured: megabytes(resourcesOf(client.pid).memory) };
}

async function launch(tma1: Tma1): Promise<{ time: number; memory: number }> {
  let child!: Deno.ChildProcess;
  const time = await timed(async () => {
    child = tma1.spawn(["mcp-serve"], { stdin: "piped", stderr: "inherit" });
    await child.stdin.getWriter().write(new TextEncoder().encode(`${JSON.stringify(INITIALIZE)}\n`));
    const { value } = await child.stdout.getReader().read();
    if (!new TextDecoder().decode(value).includes("serverInfo")) throw new Error("mcp-serve did not initialize");
  });
  const memory = resourcesOf(child.pid).peakMemory;
  child.kill();
  await child.status;
  return { time, memory };
}
