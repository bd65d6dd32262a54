import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";

const FAILING = new Recording("claude-code/edit-and-failing-tests");

async function replay(tma1: Tma1, ...args: string[]) {
  return JSON.parse(await tma1.succeed("replay", "--json", ...args));
}

for (const agent of ["claude-code", "codex", "copilot-cli"]) {
  Deno.test(`a session of ${agent} is found by the start of its id, replayed, and not stored`, async () => {
    await using tma1 = new Tma1();
    const recording = new Recording(`${agent}/edit-and-failing-tests`);
    await recording.deliver(tma1, "transcripts");
    const [sessionId] = /[\da-f]{8}-[\da-f]{4}/.exec(
      recording.files("home").find((path) => path.endsWith(".jsonl"))!.split("/home/").at(-1)!,
    )!;
    const { toolCalls, told } = await replay(tma1, "--warnings", sessionId);
    assert.ok(toolCalls >= 5);
    const warning = told.find(({ text }: { text: string }) => text.includes("repeated_failed_build"));
    assert.deepEqual([warning.agentSource, warning.channel], [recording.agentSource, "post_tool_use"]);
    assert.match(warning.text, /`npm test` has failed 3 times/);
    assert.ok(!existsSync(tma1.dataDir));
  });
}

Deno.test("a copied transcript says what was told and when, whatever its line ends and broken lines", async () => {
  await using tma1 = new Tma1();
  const path = FAILING.files("home").find((path) => path.endsWith(`${FAILING.expected.launches[0].session_id}.jsonl`))!;
  const clean = await tma1.run(["replay", path]);
  assert.match(clean.stdout, /^\S+Z {2}session b2f5d22a {2}at the start\n<tma1-context>\nproject: shop/);
  assert.match(clean.stdout, /mid-turn, after tool call 7\n.*\nanomalies:\n {2}- \[HIGH\] repeated_failed_build/);
  assert.match(clean.stdout, /\nTool calls: 10\. Findings: .*repeated_failed_build ×\d/);

  const copy = tma1.write("copy.txt", `\ufeff${readFileSync(path, "utf8")}{"type":\n`.replaceAll("\n", "\r\n"));
  assert.deepEqual(await tma1.run(["replay", copy]), { ...clean, stderr: `${copy}: skipped broken lines: 1\n` });
  assert.equal((await replay(tma1, "--context-window", "20000", path)).findings.context_pressure, 1);
});

Deno.test("a session's subagents are replayed with it", async () => {
  await using tma1 = new Tma1();
  const recording = new Recording("claude-code/subagent");
  const path = recording.files("home").find((path) => /projects\/[^/]+\/[^/]+\.jsonl$/.test(path))!;
  assert.equal((await replay(tma1, path)).toolCalls, recording.expected.tool_calls.total);
});

Deno.test("what cannot be replayed is named", async () => {
  await using tma1 = new Tma1();
  for (const id of ["abcdef-1", "abcdef-2"]) tma1.write(`.claude/projects/shop/${id}.jsonl`, "");
  const cases: [string[], RegExp][] = [
    [[], /Name a transcript/],
    [["gone.jsonl"], /There is no file gone\.jsonl/],
    [["abc"], /at least 6 characters/],
    [["abcdef"], /any of: abcdef-1, abcdef-2/],
    [["fedcba"], /neither a file nor a session/],
    [[tma1.home], /is a folder/],
    [[tma1.write("notes.txt", "hello\n")], /notes\.txt holds no session/],
    [["--context-window", "big", "abcdef-1"], /must be a number of tokens/],
  ];
  for (const [args, complaint] of cases) {
    const { code, stderr } = await tma1.run(["replay", ...args]);
    assert.equal(code, 1);
    assert.match(stderr, complaint);
  }
});
