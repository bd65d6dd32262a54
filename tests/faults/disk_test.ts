import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { Flood, RECORDS_PER_EXPORT } from "../../bench/otlp_flood.ts";
import { eventually, type Tma1 } from "../support/server.ts";
import { Agent } from "./support/agent.ts";
import { limitedMachine, limitFiles } from "./support/limits.ts";

/** Sends until the fault shows, lets an agent work through it, and then expects everything once it is gone. */
async function outlast(tma1: Tma1, cause: RegExp, begin: () => unknown, end: () => unknown) {
  const [flood, agent] = [new Flood("traces"), new Agent(tma1)];
  const spans = () => tma1.count("opentelemetry_traces");
  let expected = await spans();
  await begin();
  let body, answer;
  for (let sent = 0; (answer = await tma1.otlp("traces", body = flood.next())).status === 200; sent++) {
    expected += RECORDS_PER_EXPORT;
    assert.ok(sent < 500, "the fault never showed");
  }
  assert.deepEqual([answer.status, answer.headers.get("retry-after")], [503, "1"]);
  assert.match(answer.text, cause);

  await agent.step();
  await agent.step();
  // A small write may still fit, and clear the error until the exporter tries again.
  await eventually(async () => {
    await tma1.otlp("traces", body);
    return cause.test((await tma1.status()).error ?? "");
  });
  assert.match(tma1.output, cause);

  await end();
  await eventually(async () => (await tma1.otlp("traces", body)).status === 200, "recording to resume");
  for (const restart of [false, true]) {
    if (restart) await tma1.restart("SIGKILL");
    assert.equal(await spans(), expected + RECORDS_PER_EXPORT);
    assert.equal(await tma1.count(`tma1_llm_calls WHERE session_id = '${agent.sessionId}'`), 2);
    assert.equal(await tma1.count(`tma1_activity WHERE session_id = '${agent.sessionId}' AND origin = 'hook'`), 4);
    assert.equal((await tma1.status()).status, "ok");
  }
  const found = await tma1.run(["search", "--all-projects", "--json", `msg_${agent.sessionId}_1`]);
  assert.ok(found.stdout.includes("snippet"), found.stdout + found.stderr);
}

Deno.test("a full disk", async (t) => {
  await using tma1 = limitedMachine();
  await tma1.start();
  const free = () => limitFiles(tma1, "unlimited");

  await t.step("that fails every write is named, and outlasted", async () => {
    await outlast(tma1, /File too large/, () => limitFiles(tma1, 0), async () => {
      assert.match((await tma1.run(["doctor"])).stdout, /Nothing can be stored: .*File too large/);
      assert.equal(
        (await fetch(`${tma1.url}/api/query`, { method: "POST", body: '{"sql":"SELECT count(*) FROM tma1_llm_calls"}' })
          .then((reply) => reply.json())).error,
        undefined,
      );
      free();
    });
  });

  await t.step(
    "that fails a write halfway is too",
    () => outlast(tma1, /File too large/, () => limitFiles(tma1, 3e6), free),
  );

  await t.step("that fails a checkpoint is too", async () => {
    // The store's file must be longer than its log ever gets.
    const size = () => statSync(join(tma1.dataDir, "data/tma1.duckdb")).size;
    await new Flood("logs").send(tma1, 4, () => size() < 24e6);
    await outlast(tma1, /File too large/, () => limitFiles(tma1, size()), free);
  });
});

Deno.test("a read-only data folder", async (t) => {
  await using tma1 = limitedMachine();
  await tma1.start();
  const chmod = (mode: string) => execFileSync("chmod", ["-R", mode, tma1.dataDir]);

  await t.step(
    "is named by a running server, and outlasted",
    () => outlast(tma1, /Permission denied/, () => chmod("a-w"), () => chmod("u+w")),
  );

  await t.step("is named by a server or a command that starts on it", async () => {
    await tma1.stop();
    chmod("a-w");
    for (const command of ["serve", "usage"]) {
      const { code, stderr } = await tma1.run([command]);
      assert.match(stderr, new RegExp(`^tma1 ${command}: .*${tma1.dataDir}.*Permission denied.*\n$`));
      assert.equal(code, 1);
    }
    chmod("u+w");
  });
});
