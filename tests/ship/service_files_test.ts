import assert from "node:assert/strict";
import { describeService, MANAGERS } from "../../cli/service/describe.ts";
import { loadSettings } from "../../shared/settings.ts";
import { ServiceHome } from "../support/service_home.ts";
import { QUIET_PWSH, succeed, which } from "./support/programs.ts";

const AWKWARD = `it's 100% $HOME & <é>`;

function serviceIn(home: ServiceHome, awkward: string) {
  const env = { ...home.env, TMA1_DATA_DIR: home.path(awkward) };
  return describeService(env, loadSettings(env), { variables: { CODEX_HOME: awkward } });
}

/** Runs `work` with a machine's stand-ins first on this process's PATH. */
async function withStandIns(home: ServiceHome, work: () => Promise<unknown>) {
  const usual = Deno.env.get("PATH")!;
  Deno.env.set("PATH", `${home.env.PATH}:${usual}`);
  await work().finally(() => Deno.env.set("PATH", usual));
}

Deno.test("systemd accepts the unit, and reads awkward paths as they were meant", async () => {
  await using home = new ServiceHome();
  const awkward = `${AWKWARD} "\\`;
  const { path, text } = MANAGERS.systemd.definition(serviceIn(home, awkward));
  home.write(path.slice(home.home.length), text);
  const verify = (env = {}) =>
    succeed([which("systemd-analyze"), "--user", "verify", path], {
      clearEnv: true,
      env: { HOME: home.home, XDG_RUNTIME_DIR: home.home, LANG: "C.UTF-8", ...env },
    });
  assert.equal(await verify(), "");
  assert.ok((await verify({ SYSTEMD_LOG_LEVEL: "debug" })).includes(`Environment: CODEX_HOME=${awkward}\n`));
});

Deno.test("the launchd agent is a property list, and is loaded and unloaded in order", async () => {
  await using home = new ServiceHome();
  const service = serviceIn(home, AWKWARD);
  const { launchd } = MANAGERS;
  const { path, text } = launchd.definition(service);
  home.write(path.slice(home.home.length), text);
  const toJson = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const plist = JSON.parse(await succeed([which("python3"), "-c", toJson, path]));
  assert.deepEqual(
    [plist.Label, plist.ProgramArguments, plist.EnvironmentVariables, plist.KeepAlive, plist.RunAtLoad],
    ["ai.tma1.server", service.command, service.variables, true, true],
  );

  const launchctl = `#!/bin/sh
    cd '${home.home}'
    case $1 in print) exec cat loaded ;; bootstrap) : >loaded ;; bootout) rm loaded ;; esac
    echo "$1" >>calls`;
  home.write("stand-ins/launchctl", launchctl);
  await withStandIns(home, async () => {
    for (const step of ["register", "start", "start", "stop"]) await launchd[step](service);
  });
  assert.equal(home.read("calls"), "enable\nbootstrap\nkickstart\nbootout\n");
});

Deno.test("PowerShell runs the scheduled task's commands, with Windows' own cmdlets stood in for", async () => {
  await using home = new ServiceHome();
  const service = serviceIn(home, AWKWARD);
  const cmdlets = [
    ...["Action", "Trigger", "SettingsSet"].map((noun) => `New-ScheduledTask${noun}`),
    ...["Register", "Start", "Stop", "Unregister"].map((verb) => `${verb}-ScheduledTask`),
  ];
  const record = `Add-Content -LiteralPath '${home.path("calls")}' "$($MyInvocation.MyCommand) $args"`;
  home.write("cmdlets.ps1", cmdlets.map((name) => `function ${name} { ${record} }\n`).join(""));
  const variables = Object.entries({ ...QUIET_PWSH, HOME: home.home }).map((entry) => entry.join("=")).join(" ");
  const pwsh = `exec env ${variables} '${which("pwsh")}' "$1" "$2" "$3" ". '${home.path("cmdlets.ps1")}'; $4"`;
  home.write("stand-ins/powershell", `#!/bin/sh\n${pwsh}\n`, { mode: 0o755 });

  const task = MANAGERS.scheduled_task;
  await withStandIns(home, async () => {
    for (const step of ["register", "start", "stop", "unregister"]) await task[step](service);
  });
  const calls = home.read("calls").trim().split("\n");
  assert.deepEqual(calls.map((call) => call.split(" ")[0]), cmdlets);
  const { path, text } = task.definition(service);
  assert.ok(calls[0].endsWith(`cmd /d /c call "${path}"`), calls[0]);
  assert.ok(text.includes(`set "CODEX_HOME=it's 100%% $HOME & <é>"\r\n`));
});
