import assert from "node:assert/strict";
import { InstallHome } from "../support/install_home.ts";

const SETTINGS = ".claude/settings.json";
const UNINSTALL = ["uninstall", "--adapter", "claude-code"];
const THEIR_HOOK = { matcher: "Bash", hooks: [{ type: "command", command: "my-tma1-hook.sh" }] };

function settings(value: unknown) {
  return { [SETTINGS]: JSON.stringify(value, null, 2) };
}

Deno.test("install on a new machine registers the hooks and telemetry, and uninstall leaves no trace", async () => {
  await using home = new InstallHome();
  assert.match(await home.succeed("install"), /Created .*settings\.json\n[^]*Claude Code is wired/);

  const { hooks, env } = home.json(SETTINGS);
  for (const event of ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"]) {
    assert.match(hooks[event][0].hooks[0].command, /\.tma1\/hooks\/tma1-hook\.sh/);
  }
  assert.deepEqual(Object.keys(hooks).filter((event) => event.startsWith("Worktree")), []);
  assert.equal(env.OTEL_EXPORTER_OTLP_ENDPOINT, `${home.url}/v1/otlp`);
  assert.equal(env.CLAUDE_CODE_ENABLE_TELEMETRY, "1");
  assert.equal(Deno.statSync(home.dataDir).mode! & 0o777, 0o700);

  await home.succeed(...UNINSTALL);
  assert.deepEqual(home.snapshot(), {});
});

const SAVED_AS = {
  "an empty file": "",
  "an empty object": "{ }\n",
  "one line": `{"hooks":{"Stop":[${JSON.stringify(THEIR_HOOK)}],"Setup":[]},"env":{}}`,
  "tabs, CRLF and a BOM": '\uFEFF{\r\n\t"model": "日本 🙂",\r\n\t"env": {\r\n\t},\r\n\t"n": 1.0\r\n}\r\n\r\n',
  "comments": '// mine\n{\n    "env": { "A": "b" }, /* too */\n    "hooks": {} // last\n}',
  "some of tma1's values":
    '{\n  "env": {\n    "CLAUDE_CODE_ENABLE_TELEMETRY": "1",\n    "OTEL_LOGS_EXPORTER": "console"\n  }\n}\n',
};
for (const [form, text] of Object.entries(SAVED_AS)) {
  Deno.test(`settings with ${form} survive two installs and come back byte for byte`, async () => {
    await using home = new InstallHome({ [SETTINGS]: text });
    const before = home.snapshot();
    await home.succeed("install");
    assert.match(home.read(SETTINGS), /tma1-hook\.sh[^]*\/v1\/otlp|\/v1\/otlp[^]*tma1-hook\.sh/);

    const installed = home.snapshot();
    assert.match(await home.succeed("install"), /^Claude Code was already wired/);
    assert.deepEqual(home.snapshot(), installed);

    await home.succeed(...UNINSTALL);
    assert.deepEqual(home.snapshot(), before);
  });
}

Deno.test("what the user changes between install and uninstall stays", async () => {
  await using home = new InstallHome(settings({ hooks: { PreToolUse: [THEIR_HOOK] } }));
  await home.succeed("install");
  const edited = home.json(SETTINGS);
  assert.deepEqual(edited.hooks.PreToolUse[0], THEIR_HOOK);
  edited.model = "opus";
  edited.env.OTEL_TRACES_EXPORTER = "none";
  edited.hooks.SessionEnd.push(THEIR_HOOK);
  edited.hooks.Stop[0].hooks.push(THEIR_HOOK.hooks[0]);
  home.write(SETTINGS, JSON.stringify(edited, null, 4));

  await home.succeed("install");
  assert.deepEqual(home.json(SETTINGS), edited);
  await home.succeed(...UNINSTALL);
  assert.deepEqual(home.json(SETTINGS), {
    model: "opus",
    env: { OTEL_TRACES_EXPORTER: "none" },
    hooks: { PreToolUse: [THEIR_HOOK], SessionEnd: [THEIR_HOOK], Stop: [{ id: "tma1", hooks: THEIR_HOOK.hooks }] },
  });
});

Deno.test("an export that the user has set up is left alone, and the user is told", async () => {
  const collector = "http://collector.invalid:4000/v1/otlp";
  const setups: Record<string, string>[] = [
    { OTEL_EXPORTER_OTLP_ENDPOINT: collector },
    { OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: collector },
    { OTEL_METRICS_EXPORTER: "otlp" },
    { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" },
    { CLAUDE_CODE_ENABLE_TELEMETRY: "0" },
  ];
  for (const env of setups) {
    await using home = new InstallHome(settings({ env }));
    assert.match(await home.succeed("install"), new RegExp(`left alone, because ${Object.keys(env)[0]} is already`));
    assert.deepEqual(home.json(SETTINGS).env, env);
    assert.ok(home.json(SETTINGS).hooks.Stop);
  }

  await using home = new InstallHome();
  home.env.OTEL_EXPORTER_OTLP_ENDPOINT = collector;
  assert.match(await home.succeed("install"), /collector\.invalid.* in your environment/);
  assert.equal(home.json(SETTINGS).env, undefined);
});

Deno.test("an endpoint that the user pointed at tma1 by hand is still theirs", async () => {
  await using home = new InstallHome();
  home.write(SETTINGS, JSON.stringify({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://localhost:${home.port}` } }));
  const before = home.snapshot();
  assert.doesNotMatch(await home.succeed("install"), /left alone/);
  assert.equal(home.json(SETTINGS).env.OTEL_LOGS_EXPORTER, "otlp");
  await home.succeed(...UNINSTALL);
  assert.match(await home.succeed(...UNINSTALL), /was not wired/);
  assert.deepEqual(home.snapshot(), before);
});

Deno.test("a hook of tma1's on an event that it must not watch is taken out", async () => {
  const byHand = [{ hooks: [{ type: "command", command: "~/.tma1/hooks/tma1-hook.sh" }] }];
  await using home = new InstallHome(settings({ hooks: { WorktreeCreate: byHand, Stop: [...byHand, ...byHand] } }));
  await home.succeed("install");
  assert.equal(home.json(SETTINGS).hooks.WorktreeCreate, undefined);
  assert.equal(home.json(SETTINGS).hooks.Stop.length, 1);
});

Deno.test("install says so when Claude Code will ignore the hooks", async () => {
  for (const [text, reason] of [["{} // mine", "has comments"], ['{"disableAllHooks":true}', "sets disableAllHooks"]]) {
    await using home = new InstallHome({ [SETTINGS]: text });
    assert.match(await home.succeed("install"), new RegExp(`hooks will not run, because .*settings.json ${reason}`));
  }
});

Deno.test("each CLAUDE_CONFIG_DIR is wired separately, and they share the script", async () => {
  await using home = new InstallHome();
  await home.succeed("install");
  const first = home.snapshot();
  home.env.CLAUDE_CONFIG_DIR = home.path("work/claude");
  await home.succeed("install");
  assert.deepEqual(home.json("work/claude/settings.json"), home.json(SETTINGS));
  await home.succeed(...UNINSTALL);
  assert.deepEqual(home.snapshot(), first);
});
