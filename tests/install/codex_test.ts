import assert from "node:assert/strict";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { InstallHome } from "../support/install_home.ts";

const CONFIG = ".codex/config.toml";
const HOOKS = ".codex/hooks.json";
const THEIR_HOOK = { hooks: [{ type: "command", command: "notify-me" }] };
const THEIR_CONFIG = `# My settings
model = "gpt-5.5"   # for now

[otel]
environment = "dev"

# Another tool
[mcp_servers.other]
command = 'other'`;

function config(home: InstallHome) {
  return getStaticTOMLValue(parseTOML(home.read(CONFIG)));
}

Deno.test("install adds hooks after the user's and exporters to their table, and grants no trust", async () => {
  await using home = new InstallHome({
    [CONFIG]: THEIR_CONFIG,
    [HOOKS]: JSON.stringify({ hooks: { Stop: [THEIR_HOOK] } }),
  });
  const before = home.snapshot();
  const said = await home.succeed("install", "--adapter", "codex");
  assert.match(said, /review the new hooks and trust them[^]*codex app-server daemon restart/);

  const exporter = (signal) => ({ "otlp-http": { endpoint: `${home.url}/v1/${signal}`, protocol: "binary" } });
  assert.deepEqual(config(home), {
    model: "gpt-5.5",
    mcp_servers: { other: { command: "other" }, tma1: config(home).mcp_servers.tma1 },
    otel: {
      environment: "dev",
      log_user_prompt: true,
      exporter: exporter("logs"),
      trace_exporter: exporter("traces"),
      metrics_exporter: exporter("metrics"),
    },
  });
  assert.match(home.read(CONFIG), /# for now\n[^]*\n\n# Another tool\n\[mcp_servers/);
  const [theirs, ours] = home.json(HOOKS).hooks.Stop;
  assert.deepEqual(theirs, THEIR_HOOK);
  assert.match(ours.hooks[0].command, /tma1-hook\.sh' codex /);

  await home.succeed("uninstall", "--adapter", "codex");
  assert.deepEqual(home.snapshot(), before);
});

Deno.test("a new port leaves the hooks as they are, so that Codex goes on trusting them", async () => {
  await using home = new InstallHome();
  await home.succeed("install", "--adapter", "codex");
  const { hooks } = home.json(HOOKS);
  hooks.Stop.push(THEIR_HOOK);
  home.write(HOOKS, JSON.stringify({ hooks }));
  const trust = '[hooks.state."x:stop:0:0"]\ntrusted_hash = "y"\n';
  home.write(CONFIG, `\n${trust}`, { append: true });

  home.env.TMA1_PORT = "4711";
  assert.doesNotMatch(await home.succeed("install", "--adapter", "codex"), /trust/);
  assert.deepEqual(home.json(HOOKS), { hooks });
  assert.equal(config(home).otel.exporter["otlp-http"].endpoint, "http://127.0.0.1:4711/v1/logs");

  await home.succeed("uninstall", "--adapter", "codex");
  assert.equal(home.read(CONFIG), trust);
});

Deno.test("an exporter that the user has set is left alone, and the user is told", async () => {
  const configs = [
    '[otel.exporter.otlp-http]\nendpoint = "https://collector.invalid/v1/logs"\nprotocol = "json"\n',
    'otel.trace_exporter = { otlp-grpc = { endpoint = "https://collector.invalid" } }\n',
    '[otel]\nexporter = "none"\n',
  ];
  for (const text of configs) {
    await using home = new InstallHome({ [CONFIG]: text });
    assert.match(await home.succeed("install", "--adapter", "codex"), /left alone, because otel\.\w*exporter/);
    assert.equal(home.read(CONFIG).split("\n[mcp_servers.tma1]")[0], text);
  }
});

Deno.test("install says so when Codex will ignore the hooks", async () => {
  const cases = [
    [HOOKS, "{} // mine", "has comments"],
    [HOOKS, "\uFEFF{}", "has a byte order mark"],
    [HOOKS, '{"version":1}', 'has the key "version"'],
    [CONFIG, "\uFEFF[features]\nhooks = false\n", "sets features.hooks"],
  ];
  for (const [name, text, reason] of cases) {
    await using home = new InstallHome({ [name]: text });
    assert.match(
      await home.succeed("install", "--adapter", "codex"),
      new RegExp(`will not run, because .*${name} ${reason}`),
    );
  }
});
