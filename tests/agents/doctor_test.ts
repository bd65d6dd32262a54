import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { codex, TRUST_HOOKS } from "./support/codex.ts";
import { ScriptedApi } from "./support/scripted_api.ts";
import { Workstation } from "./support/workstation.ts";

/** The hooks as Codex itself lists them for review. */
async function listedHooks(station: Workstation) {
  await using api = new ScriptedApi(codex, []);
  const { args, env } = codex.launch("", api.url);
  await using server = new Deno.Command(codex.program, {
    args: ["app-server", ...args.filter((_, at) => args[at] === "-c" || args[at - 1] === "-c")],
    clearEnv: true,
    env: { HOME: station.home, HTTP_PROXY: api.url, HTTPS_PROXY: api.url, NO_PROXY: "127.0.0.1", ...env },
    ...{ cwd: station.project, stdin: "piped", stdout: "piped", stderr: "null" },
  }).spawn();
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [station.project] } },
  ];
  const input = server.stdin.getWriter();
  for (const message of messages) await input.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
  for await (const line of createInterface(Readable.fromWeb(server.stdout))) {
    const { id, result } = JSON.parse(line);
    if (id === 2) return await input.close().then(() => result.data[0].hooks);
  }
}

Deno.test("doctor agrees with Codex on whether the hooks are trusted, and then hears from each part", async () => {
  await using station = await Workstation.with(codex);
  const parts = async () =>
    JSON.parse((await station.run(["doctor", "--json"])).stdout).agents.find(({ agent }) => agent === "codex").parts;
  assert.equal((await parts()).hooks.state, "inactive");

  for (const { key, currentHash } of await listedHooks(station)) {
    station.write(".codex/config.toml", `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`, {
      append: true,
    });
  }
  const steps = [{ tool: "get_project_state", namespace: "mcp__tma1", input: {} }];
  const turn = await station.turn(codex, steps, { args: (usual) => usual.filter((arg) => arg !== TRUST_HOOKS) });
  await station.assertCounted(codex, turn);
  const after = await parts();
  for (const name of ["hooks", "telemetry", "mcp"]) {
    assert.deepEqual([name, after[name].state, after[name].last_heard !== null], [name, "wired", true]);
  }
});
