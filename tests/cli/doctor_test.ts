import assert from "node:assert/strict";
import { freePort } from "../support/server.ts";
import { ServiceHome } from "../support/service_home.ts";
import { claudeAnswer, claudePath, jsonLines } from "../support/transcript_lines.ts";

async function doctor(home: ServiceHome, env = {}) {
  const { code, stdout, stderr } = await home.run(["doctor", "--json"], { env });
  assert.equal(stderr, "");
  const report = JSON.parse(stdout);
  assert.equal(code, report.ok ? 0 : 1);
  const told = (severity: string) =>
    report.problems.filter((found) => found.severity === severity).map(({ problem, fix }) => `${problem} > ${fix}`);
  return { ...report, errors: told("error"), notes: told("note") };
}

Deno.test("on a new machine, doctor changes nothing, and its fixes are enough", async () => {
  await using home = new ServiceHome();
  home.write(".claude/settings.json", "{}");
  const before = home.snapshot();
  const { errors, problems } = await doctor(home);
  assert.deepEqual(errors, [
    "The server is not running. > tma1 service install",
    "Claude Code is not wired. > tma1 install --adapter claude-code",
  ]);
  assert.deepEqual(home.snapshot(), before);
  assert.equal((await home.run(["status"])).code, 1);

  for (const { fix } of problems) await home.succeed(...fix.split(" ").slice(1));
  const after = await doctor(home);
  assert.deepEqual([after.problems, after.server.pid, after.store.engine], [[], home.serverPid, "embedded"]);
  assert.ok(after.store.bytes > 0);
  assert.match(await home.succeed("status"), /^Claude Code +wired\n[^]*Nothing is wrong/m);
});

Deno.test("doctor tells what it hears, and each thing that is wrong", async (t) => {
  await using home = new ServiceHome();
  await home.succeed("install");
  await home.start();

  await t.step("when hooks and MCP were last heard from", async () => {
    assert.equal((await doctor(home)).agents[0].parts.hooks.last_heard, null);
    const sent = Date.now();
    await home.hook({ session_id: "s", hook_event_name: "PreToolUse", tool_name: "Bash", tool_use_id: "t" });
    await home.settled();
    const { parts } = (await doctor(home)).agents[0];
    assert.ok(Date.parse(parts.hooks.last_heard) >= sent);
    assert.equal(parts.telemetry.last_heard, null);
    assert.match(await home.succeed("doctor"), /hooks +wired, last heard \d+[sm] ago\n +OTLP +wired, not heard/);
  });

  await t.step("skipped lines and unpriced models are notes", async () => {
    const answer = claudeAnswer("m1", 10, 5);
    answer.message.model = "alpha-\u001b[2J";
    const path = home.write(claudePath("old"), `{"type":"assistant", oops\n${jsonLines(answer)}`);
    await home.settled();
    const { ok, notes, transcripts, unpriced_models } = await doctor(home);
    assert.deepEqual([ok, transcripts.broken_lines, unpriced_models], [true, 1, [{
      model: answer.message.model,
      calls: 1,
    }]]);
    assert.ok(notes[0].includes(path) && notes[1].includes("prices.json"));
    assert.ok(!(await home.succeed("doctor")).includes("\u001b"));
    assert.match(await home.succeed("status"), /`tma1 doctor` has 2 notes/);
  });

  await t.step("a faulty price file", async () => {
    const path = home.write(".tma1/prices.json", '{"alpha": {"input": "1", "output": 2}}');
    assert.match((await doctor(home)).errors.join("\n"), /"alpha.input" in .*prices.json must be a number/);
    Deno.removeSync(path);
  });

  await t.step("the server's log holds nothing but JSON lines", () => {
    assert.deepEqual(home.output.split("\n").filter((line) => /^[^{]/.test(line)), []);
  });

  await t.step("another port in the settings", async () => {
    const { errors } = await doctor(home, { TMA1_PORT: String(freePort()) });
    assert.match(errors.join("\n"), /server is at .* but your settings say[^]*out of date: hook script, telemetry/);
  });

  await t.step("another data folder's server", async () => {
    const { errors } = await doctor(home, { TMA1_DATA_DIR: home.path("other") });
    assert.match(errors[0], /uses another data folder/);
  });

  await t.step("a second agent: a note while unwired, an error while untrusted", async () => {
    home.write(".codex/config.toml", "");
    assert.match((await doctor(home)).notes[0], /^Codex is not wired/);
    await home.succeed("install", "--adapter", "codex");
    assert.match(
      (await doctor(home)).errors.join(),
      /^Codex does not run the hooks, because \d+ of them are not trusted/,
    );
    await home.succeed("uninstall", "--adapter", "codex");
  });

  await t.step("a launcher whose program is gone, and hooks that were taken out", async () => {
    home.write(".tma1/bin/tma1-launcher", "#!/bin/sh\nexec /gone/tma1\n");
    home.write(".claude/settings.json", JSON.stringify({ ...home.json(".claude/settings.json"), hooks: {} }));
    assert.match((await doctor(home)).errors.join("\n"), /out of date: hooks\.[^]*is gone, or does not run/);
    await home.succeed("install");
    assert.deepEqual((await doctor(home)).errors, []);
  });
});
