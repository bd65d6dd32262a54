import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { InstallHome } from "../support/install_home.ts";
import { McpClient } from "../support/mcp_client.ts";
import { eventually } from "../support/server.ts";

const ALL = ["--adapter", "claude-code,codex,copilot-cli"];
const OTHER = '{\n  "mcpServers": {\n    "other": { "command": "other" }\n  }\n}\n';
const PEER = "skills/tma1-peer/SKILL.md";

Deno.test("each agent gets an entry that starts the server, and uninstall leaves all else", async () => {
  await using home = new InstallHome({
    ".claude.json": OTHER,
    ".copilot/mcp-config.json": OTHER,
    ".agents/skills/mine/SKILL.md": "Mine",
  });
  const before = home.snapshot();
  await home.succeed("install", ...ALL);
  const entries = {
    claude_code: home.json(".claude.json").mcpServers.tma1,
    codex: getStaticTOMLValue(parseTOML(home.read(".codex/config.toml"))).mcp_servers.tma1,
    copilot_cli: home.json(".copilot/mcp-config.json").mcpServers.tma1,
  };
  for (const [agent, { command, args, env }] of Object.entries(entries)) {
    assert.deepEqual([args.at(-1), env.TMA1_MCP_CALLER, env.TMA1_PORT], ["mcp-serve", agent, String(home.port)]);
    const launched = Object.assign(Object.create(home), { command: [command, ...args.slice(0, -1)] });
    await using client = await McpClient.connect(launched, { env });
    assert.equal(client.getServerVersion().name, "tma1");
  }
  assert.match(home.read(`.claude/${PEER}`), /^---\nname: "tma1-peer"\n[^]*\$ARGUMENTS/);
  assert.doesNotMatch(home.read(`.agents/${PEER}`), /\$ARGUMENTS/);

  await home.succeed("uninstall", "--adapter", "codex");
  assert.ok(existsSync(home.path(`.agents/${PEER}`)), "Copilot CLI still needs it");
  await home.succeed("uninstall", ...ALL);
  assert.deepEqual(home.snapshot(), before);
});

Deno.test("the user's own server and skill of the same name are left alone", async () => {
  const own = { ".claude.json": OTHER.replace('"other"', '"tma1"'), [`.claude/${PEER}`]: "Mine" };
  await using home = new InstallHome(own);
  assert.match(await home.succeed("install"), /a server named tma1 of your own[^]*SKILL\.md is your own/);
  await home.succeed("uninstall", "--adapter", "claude-code");
  for (const [name, text] of Object.entries(own)) assert.equal(home.read(name), text);
});

Deno.test("serve warns of a changed port or skill, and a new install keeps what the user added", async () => {
  await using home = new InstallHome();
  await home.run(["install"], { env: { TMA1_PORT: "1" } });
  const { mcpServers: { tma1 } } = home.json(".claude.json");
  home.write(".claude.json", JSON.stringify({ mcpServers: { tma1: { ...tma1, env: { ...tma1.env, MINE: "1" } } } }));
  home.write(`.claude/${PEER}`, "An older text", { append: true });
  await home.start();
  await eventually(() => /Claude Code no longer matches.*tma1 install.*MCP, skills/.test(home.output));
  assert.doesNotMatch(home.output, /Codex/);
  await home.stop();

  await home.succeed("install");
  assert.deepEqual(home.json(".claude.json").mcpServers.tma1.env, {
    ...tma1.env,
    MINE: "1",
    TMA1_PORT: `${home.port}`,
  });
  home.output = "";
  await home.start();
  await home.settled();
  await home.stop();
  assert.doesNotMatch(home.output, /no longer matches/);
});
