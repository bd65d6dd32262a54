import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually, freePort, Tma1 } from "../support/server.ts";

const sh = (script: string) => ["build", "--", "sh", "-c", script];

Deno.test("with the server down, output and the exit code are the command's", async () => {
  await using tma1 = new Tma1({ NO_COLOR: "" });
  const { code, stdout, stderr } = await tma1.spawn(
    sh(String.raw`printf '\033[31m\377a\r\n%s' $FORCE_COLOR; printf no >&2; exit 7`),
  ).output();
  assert.deepEqual([code, String.fromCharCode(...stdout), String.fromCharCode(...stderr)], [
    7,
    "\x1b[31m\xffa\r\n1",
    "no",
  ]);
  assert.equal((await tma1.run(sh("kill -9 $$"))).code, 137);
  assert.deepEqual(await tma1.run(["build", "no-such-tool"]), {
    code: 127,
    stdout: "",
    stderr: "tma1 build: no-such-tool: command not found\n",
  });
  assert.equal((await tma1.run(["build", tma1.write("plain.txt", "")])).code, 126);
});

Deno.test("neither a hung server nor broken settings stop the command", async () => {
  await using tma1 = new Tma1();
  using _hung = Deno.listen({ hostname: "127.0.0.1", port: tma1.port });
  const expected = { code: 0, stdout: "ok\n", stderr: "" };
  assert.deepEqual(await tma1.run(sh("echo ok")), expected);
  assert.deepEqual(await tma1.run(sh("echo ok"), { env: { TMA1_PORT: "none" } }), expected);
});

Deno.test("stdin reaches the command, and its answer comes while it runs", async () => {
  await using tma1 = new Tma1();
  const child = tma1.spawn(["build", "cat"], { stdin: "piped", stderr: "null" });
  const [input, output] = [child.stdin.getWriter(), child.stdout.pipeThrough(new TextDecoderStream()).getReader()];
  await input.write(new TextEncoder().encode("no newline"));
  assert.equal((await output.read()).value, "no newline");
  await input.close();
  assert.deepEqual([(await output.read()).done, (await child.status).code], [true, 0]);
});

Deno.test("a closed pipe ends the command as it would without tma1", async () => {
  await using tma1 = new Tma1();
  const child = tma1.spawn(["build", "yes"]);
  const output = child.stdout.getReader();
  await output.read();
  await output.cancel();
  assert.deepEqual([await new Response(child.stderr).text(), (await child.status).code], ["", 141]);
});

Deno.test("a daemon that the command leaves behind is not waited for", async () => {
  await using tma1 = new Tma1();
  const { code, stdout } = await tma1.run(sh("sleep 600 & echo $!"));
  Deno.kill(Number(stdout));
  assert.equal(code, 0);
});

for (const [signal, exitCode] of [["SIGTERM", 143], ["SIGINT", 130], ["SIGHUP", 129]] as const) {
  Deno.test(`${signal} reaches the command's grandchild`, async () => {
    await using tma1 = new Tma1();
    tma1.write("inner.sh", "trap 'touch caught; exit' TERM INT HUP; touch ready; while :; do sleep 0.05; done");
    const child = tma1.spawn(sh(`trap 'exit ${exitCode}' INT; sh inner.sh; true`));
    await eventually(() => existsSync(`${tma1.home}/ready`));
    child.kill(signal);
    assert.equal((await child.output()).code, exitCode);
    await eventually(() => existsSync(`${tma1.home}/caught`));
  });
}

Deno.test("a run is stored with its flags applied and its secrets removed, past any proxy", async () => {
  await using tma1 = await Tma1.start();
  const key = `ghp_${"a1B2".repeat(9)}`;
  tma1.write("make.sh", `echo "$WHO ${key}"; echo noise; echo "src/a.c:3:1: error: no cart" >&2; exit 2`);
  const flags = ["--tag", "c", "--project", "till", "--filter-regex", "noise", "--filter-invert"];
  const env = { HTTP_PROXY: `http://127.0.0.1:${freePort()}` };
  const { code, stdout } = await tma1.run(["build", ...flags, "WHO=me", "sh", "make.sh"], { env });
  assert.deepEqual([code, stdout], [2, `me ${key}\nnoise\n`]);

  const rows = await tma1.query("SELECT * FROM tma1_build_events ORDER BY position");
  const column = (name: string) => rows.map((row: Record<string, unknown>) => row[name]);
  assert.deepEqual(column("event_type"), ["started", "output", "output", "output", "completed"]);
  assert.deepEqual(column("severity"), ["info", "error", "info", "warning", "error"]);
  assert.deepEqual([rows[1].file_path, rows[1].line_no], [`${tma1.home}/src/a.c`, 3]);
  assert.deepEqual([rows[4].project, rows[4].tag, rows[4].command, rows[4].exit_code], ["till", "c", "sh make.sh", 2]);
  assert.match(rows[2].message, /^me /);
  assert.doesNotMatch(JSON.stringify(rows), /a1B2a1B2|noise/);
});

Deno.test("a watcher's result reaches a server that starts later", async () => {
  await using tma1 = new Tma1();
  const script = "echo 'Found 1 error. Watching for file changes.'; touch ready; exec sleep 600";
  const child = tma1.spawn(["build", "--watch", "sh", "-c", script]);
  await eventually(() => existsSync(`${tma1.home}/ready`));
  await tma1.start();
  try {
    await eventually(async () =>
      (await tma1.query("SELECT 1 FROM tma1_build_events WHERE exit_code = 1")).length === 1
    );
  } finally {
    child.kill();
    await child.output();
  }
});

Deno.test("the server counts a repeated call once, and refuses a malformed one", async () => {
  await using tma1 = await Tma1.start();
  const send = async (eventType: string) => {
    const run = { projectKey: "k", projectName: "shop", projectRoot: "/code/shop", runId: "r", tag: "t", command: "t" };
    const response = await fetch(`${tma1.url}/tma1.v1.BuildService/RecordBuild`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ ...run, steps: [{ ts: Date.now(), eventType, severity: "info" }] }),
    });
    await response.text();
    return response.status;
  };
  assert.deepEqual([await send("started"), await send("started"), await send("begun")], [200, 200, 400]);
  assert.equal((await tma1.query("SELECT 1 FROM tma1_build_events")).length, 1);
});
