// Tries a built tma1 as a new user would: serve, ingest, query, MCP and the dashboard, in a throw-away home.
//
//   deno run -A --no-config scripts/smoke.ts <path to tma1>
//
// It imports nothing of the project, so that it can be copied to wherever the build is.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PROMPT = "Why does the quokka ledger not balance?";
const DEADLINE_MS = 120_000;
/** What a program needs to start at all. Nothing else of this machine's environment reaches tma1. */
const KEPT = ["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP"];

assert.equal(Deno.args.length, 1, "Usage: smoke.ts <path to tma1>");
const program = resolve(Deno.args[0]!);
const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "tma1-smoke-" }));
const port = freePort();
const url = `http://127.0.0.1:${port}`;
const env = {
  ...Object.fromEntries(KEPT.map((name) => [name, Deno.env.get(name) ?? ""])),
  ...{ HOME: home, USERPROFILE: home, LOCALAPPDATA: home, TMA1_PORT: String(port) },
};
const signal = AbortSignal.timeout(DEADLINE_MS);
Deno.env.set("NO_PROXY", "127.0.0.1");

writeTranscript();
const server = start([program, "serve"], { stdout: "inherit" });
try {
  for (const step of [serve, ingest, query, mcp, dashboard]) {
    await step();
    console.log(`ok ${step.name}`);
  }
} finally {
  await Promise.try(() => server.kill()).catch(() => "It has already exited.");
  await server.status;
  Deno.removeSync(home, { recursive: true });
}

async function serve(): Promise<void> {
  assert.match(await run("version"), /^tma1-server \d/);
  await settled();
}

/** With the transcript, this takes a call or an event through each of the server's workers. */
async function ingest(): Promise<void> {
  await post("/api/hooks", { session_id: "smoke", hook_event_name: "SessionStart", cwd: home });
  const now = `${Date.now()}000000`;
  const attributes = [
    { key: "gen_ai.operation.name", value: { stringValue: "chat" } },
    { key: "gen_ai.request.model", value: { stringValue: "gpt-5" } },
    { key: "gen_ai.usage.input_tokens", value: { intValue: 7 } },
    { key: "gen_ai.usage.output_tokens", value: { intValue: 3 } },
  ];
  const ids = { traceId: "1".repeat(32), spanId: "2".repeat(16) };
  const span = { ...ids, name: "chat", startTimeUnixNano: now, endTimeUnixNano: now, attributes };
  await post("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
  await settled();
}

async function query(): Promise<void> {
  const { totals } = JSON.parse(await run("usage", "--json"));
  assert.deepEqual([totals.calls, totals.input_tokens, totals.output_tokens], [2, 107, 23]);
  assert.ok(totals.cost_usd > 0);
  const hooks = "SELECT session_id FROM tma1_hook_events WHERE event_type = 'SessionStart'";
  assert.deepEqual(JSON.parse(await run("query", "--json", hooks)), [{ session_id: "smoke" }]);
}

/** Through the very command that `tma1 install` gives the agent. */
async function mcp(): Promise<void> {
  await run("install", "--adapter", "claude-code");
  const { command, args } = JSON.parse(Deno.readTextFileSync(join(home, ".claude.json"))).mcpServers.tma1;
  const child = start([command, ...args], { stdin: "piped" });
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "smoke", version: "1" } };
  const search = { name: "search_sessions", arguments: { query: "quokka", project: "*" } };
  const messages = [
    { id: 1, method: "initialize", params: client },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: search },
  ];
  const input = child.stdin.getWriter();
  await input.write(new TextEncoder().encode(jsonLines(messages.map((message) => ({ jsonrpc: "2.0", ...message })))));
  let output = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += text;
    if (/"id":2\b.*\n/.test(output)) break;
  }
  await input.close();
  await child.status;
  assert.ok(output.includes(PROMPT), output);
  assert.ok(JSON.parse(await run("doctor", "--json")).ok);
}

async function dashboard(): Promise<void> {
  const page = await (await fetch(url, { signal })).text();
  const assets = [...page.matchAll(/(?:src|href)="\/?(assets\/[^"]+)"/g)].map(([, path]) => path);
  assert.ok(assets.some((path) => path?.endsWith(".js")), page);
  for (const path of assets) {
    const response = await fetch(`${url}/${path}`, { signal });
    assert.ok(response.ok && (await response.bytes()).length > 0, path);
  }
}

function writeTranscript(): void {
  const folder = join(home, ".claude", "projects", "smoke");
  const line = { sessionId: "smoke", cwd: home, timestamp: new Date().toISOString() };
  const usage = { input_tokens: 100, output_tokens: 20 };
  const answer = { id: "m", model: "claude-sonnet-4-6", content: [{ type: "text", text: "Rounding." }], usage };
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(
    join(folder, "smoke.jsonl"),
    jsonLines([
      { ...line, type: "user", uuid: "u", message: { role: "user", content: PROMPT } },
      { ...line, type: "assistant", uuid: "a", message: answer },
    ]),
  );
}

function start([command, ...args]: string[], options: Deno.CommandOptions = {}): Deno.ChildProcess {
  const usual = { args, cwd: home, clearEnv: true, env, signal, stdin: "null", stdout: "piped" } as const;
  return new Deno.Command(command!, { ...usual, ...options }).spawn();
}

async function run(...args: string[]): Promise<string> {
  const { code, stdout } = await start([program, ...args]).output();
  const text = new TextDecoder().decode(stdout);
  assert.equal(code, 0, `tma1 ${args.join(" ")}\n${text}`);
  return text;
}

async function post(path: string, body: object): Promise<void> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body), signal });
  assert.equal(response.status, 200, await response.text());
}

async function settled(): Promise<void> {
  while ((await fetch(`${url}/status`).then((response) => response.json(), () => undefined))?.pending !== 0) {
    assert.equal(await Promise.race([server.status, sleep(50)]), undefined, "The server exited.");
  }
}

function jsonLines(values: object[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
