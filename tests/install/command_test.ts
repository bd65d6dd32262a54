import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { InstallHome } from "../support/install_home.ts";

const SETTINGS = ".claude/settings.json";
const SCRIPT = ".tma1/hooks/tma1-hook.sh";
const EVERY = ["--adapter", "claude-code,codex,copilot-cli"];

Deno.test("a dry run shows a diff and changes nothing", async () => {
  await using home = new InstallHome({
    [SETTINGS]: '{\n  "model": "opus"\n}\n',
    "app/CLAUDE.md": "Be \x1b[2Jbrief.\n",
  });
  const before = home.snapshot();
  const preview = await home.succeed("install", "--dry-run", "--project", "app");
  assert.match(preview, /Would update .*settings\.json\n@@ .* @@\n \{\n- {2}"model": "opus"\n\+ {2}"model": "opus",\n/);
  assert.match(preview, /\n Be \uFFFD\[2Jbrief\.\n\+\n\+<!-- tma1:start -->\n/);
  assert.deepEqual(home.snapshot(), before);

  await home.succeed("install");
  home.write(".tma1/data/store", "rows");
  const installed = home.snapshot();
  const removal = await home.succeed("uninstall", "-n", "--adapter", "all", "--purge-data");
  assert.match(removal, /\n- {2}"hooks": \{\n[^]*Would remove .*\.tma1\/data\n/);
  assert.deepEqual(home.snapshot(), installed);
});

Deno.test("a file that cannot be understood is named, and stops every change", async () => {
  const faults: [string, string | Uint8Array, RegExp][] = [
    [SETTINGS, '{\n  "model": "opus",\n}', /not valid JSON .* line 3/],
    [SETTINGS, "[]", /its content should be a set of keys/],
    [SETTINGS, '{"hooks": {"Stop": {}}}', /"hooks\.Stop" should be a list/],
    [SETTINGS, '{"env": "A=b"}', /"env" should be a set of keys/],
    [SETTINGS, new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /not UTF-8/],
    [".codex/config.toml", 'model = "a"\nmodel = "b"\n', /not valid TOML .* line 2/],
    ["app/AGENTS.md", "<!-- tma1:start -->\nMy own notes\n", /one line <!-- tma1:end -->/],
  ];
  for (const [name, content, cause] of faults) {
    await using home = new InstallHome({ "app/README.md": "" });
    home.write(name, content);
    const error = await home.refuse("install", ...EVERY, "--project", "app");
    assert.ok(error.includes(home.path(name)), error);
    assert.match(error, cause);
  }
});

Deno.test("a write that fails takes back the writes before it", async () => {
  await using home = new InstallHome({ [SETTINGS]: "{}" });
  // This name is allowed, but that of the temporary file beside it is too long.
  Deno.mkdirSync(home.path(".codex"));
  Deno.symlinkSync(home.write("x".repeat(255), ""), home.path(".codex/config.toml"));
  assert.match(await home.refuse("install", ...EVERY), /Cannot write .*xxx.*Nothing was changed/);
});

Deno.test("links and modes survive", async () => {
  await using home = new InstallHome({
    "dotfiles/claude.json": '{"a":1}',
    ".codex/config.toml": "a = 1",
    ".claude/x": "",
  });
  Deno.symlinkSync("../dotfiles/claude.json", home.path(SETTINGS));
  Deno.chmodSync(home.path("dotfiles/claude.json"), 0o666);
  Deno.chmodSync(home.path(".codex/config.toml"), 0o400);
  const before = home.snapshot();

  await home.succeed("install", ...EVERY);
  assert.ok(home.json("dotfiles/claude.json").hooks.Stop);
  for (const [name, entry] of Object.entries(before)) {
    assert.equal(home.snapshot()[name].split(" ")[0], entry.split(" ")[0]);
  }
  await home.succeed("uninstall", ...EVERY);
  assert.deepEqual(home.snapshot(), before);
});

Deno.test("installing again picks up a new port and a new data folder's script", async () => {
  await using home = new InstallHome();
  await home.succeed("install", ...EVERY);
  home.env.TMA1_PORT = "4711";
  await home.succeed("install", ...EVERY);
  assert.equal(home.json(SETTINGS).env.OTEL_EXPORTER_OTLP_ENDPOINT, "http://127.0.0.1:4711/v1/otlp");
  assert.doesNotMatch(JSON.stringify(home.snapshot()), new RegExp(`:${home.port}\\b`));

  home.env.TMA1_DATA_DIR = home.path("elsewhere");
  await home.succeed("install", ...EVERY);
  for (const name of [SETTINGS, ".codex/hooks.json", ".copilot/hooks/tma1.json"]) {
    assert.match(home.read(name), /elsewhere\/hooks/);
    assert.doesNotMatch(home.read(name), /\.tma1\/hooks/);
  }
});

Deno.test("uninstall works after the data folder was deleted, with or without a second install", async () => {
  for (const again of [false, true]) {
    const files = {
      [SETTINGS]: '{"env": {"A": "b"}}',
      ".codex/config.toml": "a = 1\n",
      ".copilot/hooks/mine.json": "{}",
    };
    await using home = new InstallHome(files);
    const before = home.snapshot();
    await home.succeed("install", ...EVERY);
    Deno.removeSync(home.dataDir, { recursive: true });
    if (again) await home.succeed("install", ...EVERY);
    await home.succeed("uninstall", ...EVERY);
    assert.deepEqual(home.snapshot(), before);
  }
});

Deno.test("all means the agents that have a state folder or are on the PATH", async () => {
  await using home = new InstallHome();
  assert.match(await home.succeed("install", "--adapter", "all"), /No agent was found/);
  home.write(".codex/sessions/x", "");
  home.write("bin/copilot", "");
  home.env.PATH = home.path("bin");
  assert.match(await home.succeed("install", "--adapter", "all"), /\nCodex is wired[^]*\nCopilot CLI is wired/);
  assert.equal(existsSync(home.path(".claude")), false);
  assert.match(home.json(".copilot/hooks/tma1.json").hooks.agentStop[0].bash, /copilot_cli agentStop/);
});

Deno.test("the block goes into the instruction file that is read, and only with --project", async () => {
  const cases: [string[], string[]][] = [
    [[], ["AGENTS.md"]],
    [["AGENTS.md"], ["AGENTS.md"]],
    [["AGENTS.md", "CLAUDE.md"], ["CLAUDE.md"]],
    [[".claude/CLAUDE.md"], [".claude/CLAUDE.md"]],
  ];
  for (const [present, edited] of cases) {
    await using home = new InstallHome(
      Object.fromEntries([...present, "x"].map((name) => [`app/${name}`, "# Mine\r\nNo end"])),
    );
    const before = home.snapshot();
    const withBlock = () =>
      Object.entries(home.snapshot()).filter(([, text]) => text.includes("tma1:start")).map(([name]) => name);
    await home.run(["install"], { cwd: home.path("app") });
    await home.succeed("install", "--project", "app", "--skip-project-files");
    assert.deepEqual(withBlock(), []);

    await home.succeed("install", "--project", "app");
    assert.deepEqual(withBlock(), edited.map((name) => `app/${name}`));
    await home.succeed("uninstall", "--adapter", "claude-code", "--project", "app");
    assert.deepEqual(home.snapshot(), before);
  }
});

Deno.test("what two agents share stays until the last of them is unwired", async () => {
  await using home = new InstallHome({ "app/AGENTS.md": "Mine\n" });
  Deno.symlinkSync("AGENTS.md", home.path("app/CLAUDE.md"));
  const before = home.snapshot();
  await home.succeed("install", "--adapter", "claude-code,codex", "--project", "app");
  await home.succeed("uninstall", "--adapter", "claude-code", "--project", "app");
  assert.equal(home.read("app/AGENTS.md").match(/tma1:start/g)?.length, 1);
  assert.ok(existsSync(home.path(SCRIPT)));

  assert.match(await home.succeed("uninstall", "--adapter", "codex"), /AGENTS\.md keeps its tma1 block/);
  await home.succeed("uninstall", "--adapter", "codex", "--project", "app");
  assert.deepEqual(home.snapshot()["app/AGENTS.md"], before["app/AGENTS.md"]);
  assert.equal(existsSync(home.path(SCRIPT)), false);
});

Deno.test("the server restores a script that is missing, out of date or not executable", async () => {
  await using home = new InstallHome();
  await home.succeed("install");
  const installed = home.snapshot()[SCRIPT];
  const path = home.path(SCRIPT);
  for (
    const damage of [() => Deno.removeSync(path), () => home.write(SCRIPT, "old"), () => Deno.chmodSync(path, 0o600)]
  ) {
    damage();
    await home.start();
    await home.stop();
    assert.equal(home.snapshot()[SCRIPT], installed);
  }
});

Deno.test("recorded data goes only with --purge-data, and not from under a running server", async () => {
  await using home = new InstallHome({ ".tma1/settings.json": "{}", ".tma1/bin/tma1": "", "bin/mine": "" });
  const purge = ["uninstall", "--adapter", "all", "--purge-data"];
  await home.start();
  await home.succeed("uninstall", "--adapter", "all");
  assert.match((await home.run(purge, { env: { TMA1_PORT: "1" } })).stderr, /Stop it first/);
  await home.stop();
  assert.ok(existsSync(home.path(".tma1/data")));

  await home.succeed(...purge);
  assert.deepEqual(["data", "bin", "settings.json"].filter((name) => existsSync(home.path(`.tma1/${name}`))), [
    "settings.json",
  ]);
  home.env.TMA1_DATA_DIR = home.home;
  assert.match(await home.refuse(...purge), /also holds files of your own/);
});

Deno.test("a wrong flag is explained", async () => {
  await using home = new InstallHome();
  assert.match(await home.refuse("install", "--adapter", "codex,cursor"), /no adapter "cursor".*claude-code, codex/);
  assert.match(await home.refuse("install", "--project", "nowhere"), /must name a folder/);
  assert.match(await home.refuse("uninstall"), /--adapter is required/);
});
