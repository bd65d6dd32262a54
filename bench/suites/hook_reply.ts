import { ShopSession } from "../../tests/support/shop_session.ts";
import { type Figure, median, megabytes, ms, percentile, resourcesOf, timed } from "../benchmark.ts";
import { history, serverWith } from "../history/mod.ts";

const TOOL_CALLS = 10_000;
const FILES = 400;
const SOURCE = "  const total = items.reduce((sum, item) => sum + item.price, 0);\n".repeat(30);

/**
 * Every hook of one long session, back to back, with the history stored. Each time is a round trip over HTTP, so the
 * server's share is less.
 */
export default async function* (): AsyncGenerator<Figure> {
  await using session = new ShopSession(await serverWith(await history()), { "package.json": "{}" });
  const times: number[] = [];
  const hook = async (event: string, fields: object): Promise<number> =>
    times.push(await timed(() => session.hook(event, fields)));

  await session.hook("SessionStart", { source: "startup" });
  for (let call = 0; call < TOOL_CALLS; call++) {
    if (call % 25 === 0) await hook("UserPromptSubmit", { prompt: "Go on" });
    const { start, end } = toolCall(session.root, call);
    await hook("PreToolUse", { ...start, tool_use_id: `call-${call}` });
    await hook("error" in end ? "PostToolUseFailure" : "PostToolUse", {
      ...start,
      ...end,
      tool_use_id: `call-${call}`,
    });
    if (call % 25 === 24) await hook("Stop", {});
  }

  const stretches = { "10,000 tool calls": times, "the last 1,000 of them": times.slice(-times.length / 10) };
  for (const [what, some] of Object.entries(stretches)) {
    const p99 = percentile(some, 99);
    yield { what: `Hook reply, ${what}, median`, measured: ms(median(some)) };
    yield { what: `Hook reply, ${what}, p99`, measured: ms(p99), against: "under 5 ms", met: p99 < 5 };
  }
  // A server that dropped hooks or ran no rule would look fast.
  const own = `tma1_hook_events WHERE session_id = '${session.id}'`;
  const [{ stored }] = await session.tma1.query(`SELECT count(*) AS stored FROM ${own}`);
  const sent = times.length + 1;
  yield { what: "Hooks stored", measured: String(stored), against: `${sent} sent`, met: stored === sent };
  const warnings = session.heard.filter((text) => text.includes("anomalies:")).length;
  yield { what: "Replies with a warning", measured: String(warnings), against: "above 0", met: warnings > 0 };
  yield { what: "Server memory, peak", measured: megabytes(resourcesOf(session.tma1.process!.pid).peakMemory) };
}

/** The agent reads a file, edits it, searches and builds. Three builds in ten fail. */
function toolCall(root: string, call: number): { start: object; end: object } {
  const round = call >> 2;
  const file = `src/part_${round % FILES}.ts`;
  const file_path = `${root}/${file}`;
  const error = `Exit code 2\n${
    `${file}(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n`.repeat(10)
  }`;
  return [
    { start: { tool_name: "Read", tool_input: { file_path } }, end: { tool_response: { file: { content: SOURCE } } } },
    {
      start: { tool_name: "Edit", tool_input: { file_path, old_string: "0", new_string: `${call}` } },
      end: { tool_response: {} },
    },
    {
      start: { tool_name: "Grep", tool_input: { pattern: `total${round}` } },
      end: { tool_response: { filenames: [file] } },
    },
    {
      start: { tool_name: "Bash", tool_input: { command: "npm run build 2>&1" } },
      end: round % 10 < 3 ? { error } : { tool_response: { stdout: "built in 1.2s" } },
    },
  ][call % 4]!;
}
