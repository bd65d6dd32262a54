import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ServiceHome } from "../support/service_home.ts";
import { QUIET_PWSH, ROOT, smoke, succeed, which } from "./support/programs.ts";
import { Releases } from "./support/releases.ts";

const ARCH = Deno.build.arch === "x86_64" ? "amd64" : "arm64";
const INSTALLERS = [
  { script: "install.sh", shell: ["/bin/sh"], target: `linux-${ARCH}`, program: "tma1" },
  {
    script: "install.ps1",
    shell: [which("pwsh"), "-NoProfile", "-File"],
    target: "windows-amd64",
    program: "tma1.exe",
  },
];
const AGENT_FILES = {
  ".claude/settings.json": '{\n\t"model": "opus"\n}\n',
  ".claude.json": '{"mcpServers": {"other": {"command": "other"}}}',
  ".codex/config.toml": '# Mine\r\nmodel = "gpt-5"\r\n',
  ".copilot/config.json": "{}",
};

function agentFiles(home: ServiceHome) {
  return Object.entries(home.snapshot()).filter(([name]) =>
    /^\.(claude|codex|copilot|agents|config\/systemd)/.test(name)
  );
}

async function runInstaller(home: ServiceHome, [program, ...args]: string[], env: Record<string, string>) {
  const options = { args, cwd: home.home, clearEnv: true, env: { ...home.env, ...QUIET_PWSH, ...env } };
  const { code, stdout, stderr } = await new Deno.Command(program, options).output();
  return { code, said: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

for (const { script, shell, target, program } of INSTALLERS) {
  Deno.test(`${script} against a release server`, async (t) => {
    await using releases = new Releases(`tma1-server-${target}.tar.gz`, program);
    await using home = new ServiceHome({ systemd: true });
    for (const [name, text] of Object.entries(AGENT_FILES)) home.write(name, text);
    const untouched = agentFiles(home);
    const installDir = home.path("my programs");
    home.command = [join(installDir, program)];

    await succeed([Deno.execPath(), "run", "-A", "scripts/publish_installers.ts", releases.url, releases.root]);
    const install = (env = {}) =>
      runInstaller(home, [...shell, releases.path(script)], { TMA1_INSTALL_DIR: installDir, ...env });
    const sessions = async () =>
      (await home.query("SELECT session_id FROM tma1_hook_events")).map((row) => row.session_id);
    async function assertRuns(version: string) {
      assert.deepEqual([await home.succeed("version"), (await home.status()).version], [
        `tma1-server ${version}\n`,
        version,
      ]);
      assert.deepEqual(readdirSync(installDir).filter((name) => /^\.|\.old$/.test(name)), []);
    }

    await t.step("a first install that does not start leaves nothing", async () => {
      await releases.publish("0.9.0", { serves: false });
      assert.notEqual((await install()).code, 0);
      assert.deepEqual([readdirSync(installDir), agentFiles(home)], [[], untouched]);
    });

    await t.step("installs, starts the service and wires the agents", async () => {
      await releases.publish("1.0.0");
      const { code, said } = await install({ TMA1_ADAPTER: "all" });
      assert.equal(code, 0, said);
      assert.match(said, /Claude Code is wired[^]*Codex is wired[^]*Copilot CLI is wired[^]*PATH/);
      await assertRuns("1.0.0");
      assert.ok(readdirSync(installDir).some((name) => name.startsWith("tma1-server")));
      await home.hook({ session_id: "kept", hook_event_name: "SessionStart" });
      assert.deepEqual(await sessions(), ["kept"]);
    });

    await t.step("upgrades with the data, the settings and the wiring intact", async () => {
      const wired = agentFiles(home);
      await releases.publish("1.1.0");
      delete home.env.TMA1_PORT;
      assert.equal((await install()).code, 0);
      await assertRuns("1.1.0");
      assert.deepEqual([await sessions(), agentFiles(home)], [["kept"], wired]);
    });

    await t.step("refuses a bad checksum, a missing one, a missing release and an unknown agent", async () => {
      const running = home.serverPid;
      const archive = await releases.publish("1.2.0");
      const refusals: [RegExp, () => unknown, object?][] = [
        [/no adapter "cursor"/, () => {}, { TMA1_ADAPTER: "cursor" }],
        [/cannot get/i, () => {}, { TMA1_VERSION: "7.0.0" }],
        [/checksum/, () => Deno.writeTextFileSync(archive, "\0", { append: true })],
        [/checksum/, () => Deno.writeTextFileSync(`${archive}.sha256sum`, "")],
        [/cannot get/i, () => Deno.removeSync(`${archive}.sha256sum`)],
      ];
      for (const [reason, spoil, env] of refusals) {
        spoil();
        const { code, said } = await install(env);
        assert.deepEqual([code, home.serverPid], [1, running]);
        assert.match(said, reason);
      }
      await assertRuns("1.1.0");
    });

    await t.step("an upgrade that does not start leaves the old version running, as it was set up", async () => {
      await releases.publish("1.3.0", { serves: false });
      const settings = home.read(".tma1/settings.json");
      const { code, said } = await install({ TMA1_FORCE: "1", TMA1_LOG_LEVEL: "debug" });
      assert.equal(code, 1);
      assert.match(said, /made to fail/);
      await assertRuns("1.1.0");
      assert.deepEqual([await sessions(), home.read(".tma1/settings.json")], [["kept"], settings]);
    });

    await t.step("TMA1_FORCE sets only the store aside, here with a local archive", async () => {
      home.write(".tma1/prices.json", "{}");
      const { said } = await install({ TMA1_FORCE: "1", TMA1_RELEASE_URL: await releases.publish("1.4.0") });
      await assertRuns("1.4.0");
      assert.ok(existsSync(join(/set aside in (.+)/.exec(said)![1], "tma1.duckdb")));
      assert.deepEqual([await sessions(), home.read(".tma1/prices.json")], [[], "{}"]);
    });

    await t.step("TMA1_VERSION picks an earlier release", async () => {
      await install({ TMA1_VERSION: "v1.0.0" });
      await assertRuns("1.0.0");
    });

    await t.step("uninstalling leaves every agent's files as they were", async () => {
      await home.succeed("service", "uninstall");
      await home.succeed("uninstall", "--adapter", "all", "--purge-data");
      assert.deepEqual([home.serverPid, agentFiles(home)], [undefined, untouched]);
    });
  });
}

Deno.test("install.sh builds from its checkout a tma1 that stands alone, and from a pipe asks for a release", async () => {
  await using home = new ServiceHome();
  const piped = await runInstaller(home, ["/bin/sh", "-c", 'cat "$0" | sh', join(ROOT, "install.sh")], {});
  assert.deepEqual([piped.code, /TMA1_RELEASE_URL/.test(piped.said)], [1, true]);

  Deno.symlinkSync(Deno.execPath(), home.path("stand-ins/deno"));
  const programs = Deno.makeTempDirSync({ prefix: "tma1-programs-" });
  try {
    const { code, said } = await runInstaller(home, [join(ROOT, "install.sh")], { TMA1_INSTALL_DIR: programs });
    assert.equal(code, 0, said);
    assert.equal((await home.status()).status, "ok");
    Deno.chmodSync(programs, 0o755);
    await smoke(join(programs, "tma1-server"));
  } finally {
    Deno.removeSync(programs, { recursive: true });
  }
});
