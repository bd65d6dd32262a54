import assert from "node:assert/strict";
import { inspectWiring } from "../../adapters/wiring/inspect_wiring.ts";
import { selfCommand } from "../../shared/self_command.ts";
import { loadSettings } from "../../shared/settings.ts";
import { InstallHome } from "../support/install_home.ts";

async function inspect(home: InstallHome, agent: string, env = home.env) {
  const agents = await inspectWiring({ env, settings: loadSettings(env) });
  const found = agents.find(({ agentSource }) => agentSource === agent)!;
  return { ...found, states: Object.fromEntries(found.parts.map(({ purpose, state }) => [purpose, state])) };
}

Deno.test("an agent's parts go from missing to wired, and to outdated when the port changes", async () => {
  await using home = new InstallHome({ ".claude/settings.json": "{}" });
  const before = await inspect(home, "claude_code");
  assert.deepEqual([before.present, (await inspect(home, "codex")).present], [true, false]);
  assert.deepEqual(new Set(Object.values(before.states)), new Set(["missing"]));

  await home.succeed("install");
  const installed = home.snapshot();
  assert.deepEqual(new Set(Object.values((await inspect(home, "claude_code")).states)), new Set(["wired"]));
  const { states } = await inspect(home, "claude_code", { ...home.env, TMA1_PORT: "1" });
  assert.deepEqual([states.hooks, states.telemetry, states["hook script"]], ["wired", "outdated", "outdated"]);
  assert.deepEqual(home.snapshot(), installed);
});

Deno.test("the user's own settings show as blocked or inactive, and a broken file as an error", async () => {
  const own = { disableAllHooks: true, env: { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318" } };
  await using home = new InstallHome({ ".claude/settings.json": JSON.stringify(own), ".codex/config.toml": "= oops" });
  await home.succeed("install");
  const { states } = await inspect(home, "claude_code");
  assert.deepEqual([states.hooks, states.telemetry], ["inactive", "blocked"]);
  assert.match((await inspect(home, "codex")).error!, /config\.toml/);
});

Deno.test("Codex's hooks are inactive until each is trusted", async () => {
  await using home = new InstallHome();
  await home.succeed("install", "--adapter", "codex");
  for (const event of Object.keys(home.json(".codex/hooks.json").hooks)) {
    assert.equal((await inspect(home, "codex")).states.hooks, "inactive");
    const key = `${home.path(".codex/hooks.json")}:${event.split(/(?=[A-Z])/).join("_").toLowerCase()}:0:0`;
    home.write(".codex/config.toml", `\n[hooks.state."${key}"]\ntrusted_hash = "sha256:0"\n`, { append: true });
  }
  assert.equal((await inspect(home, "codex")).states.hooks, "wired");
  home.write(".codex/config.toml", "\n[features]\nhooks = false\n", { append: true });
  assert.equal((await inspect(home, "codex")).states.hooks, "inactive");
});

Deno.test("the launcher starts tma1 with its own data folder, whatever the folder is called", async () => {
  await using home = new InstallHome();
  const dataDir = home.path("it's $here");
  await home.run(["install"], { env: { TMA1_DATA_DIR: dataDir } });
  home.command = selfCommand({ dataDir });
  assert.match(await home.succeed("install"), /already wired/);
});
