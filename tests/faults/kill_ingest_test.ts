import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../../bench/benchmark.ts";
import { generateHistory } from "../../bench/history/generate.ts";
import { Flood, type FloodSignal } from "../../bench/otlp_flood.ts";
import { Tma1 } from "../support/server.ts";
import { contents, rareHits } from "./support/contents.ts";
import { SEED, seeded, times } from "./support/scale.ts";

const EXPORTS_PER_ROUND = 6;

Deno.test("kill -9 while a server starts, reads transcripts and takes exports loses and doubles nothing", async () => {
  const random = seeded();
  const floods = [new Flood("traces"), new Flood("logs")];
  await using tma1 = new Tma1();
  const sent: { signal: FloodSignal; body: Uint8Array<ArrayBuffer>; acknowledged?: boolean }[] = [];
  // As an exporter does, it sends again only what got no answer.
  const deliver = () =>
    sent.filter(({ acknowledged }) => !acknowledged).map(async (one) => {
      one.acknowledged = (await tma1.otlp(one.signal, one.body).catch(() => undefined))?.status === 200;
    });
  let calls = 0;
  let startMs = 0;
  let roundMs = 0;

  for (let round = 0; round <= times(6, 110); round++) {
    calls += generateHistory(tma1.home, 500_000, SEED * 1000 + round, Date.UTC(2026, 5, 1)).totals.calls;
    if (round > 0 && random.chance(0.2)) {
      const starting = tma1.spawn(["serve"], { stdout: "null", stderr: "null" });
      await sleep(random.fraction() * startMs);
      starting.kill("SIGKILL");
      assert.equal((await starting.status).signal, "SIGKILL");
      continue;
    }
    startMs = await timed(() => tma1.start());
    while (sent.filter(({ acknowledged }) => !acknowledged).length < EXPORTS_PER_ROUND) {
      const flood = random.pick(floods);
      sent.push({ signal: flood.signal, body: flood.next() });
    }
    const answers = deliver();
    // The first round is undisturbed, and shows how long one takes.
    if (round === 0) roundMs = await timed(() => Promise.all(answers).then(() => tma1.settled()));
    else await sleep(random.fraction() * roundMs);
    assert.equal(
      (await tma1.stop(round === 0 ? "SIGTERM" : "SIGKILL"))!.signal,
      round === 0 ? null : "SIGKILL",
      tma1.output,
    );
    await Promise.all(answers);
  }
  await tma1.start();
  await Promise.all(deliver());
  assert.equal(await tma1.count("tma1_llm_calls WHERE agent_source <> 'genai'"), calls);
  const killed = await contents(tma1);
  const found = await rareHits(tma1);
  assert.ok(found.length > 3);
  assert.doesNotMatch(tma1.output, /"level":"(warn|error)"/);

  await tma1.stop();
  rmSync(tma1.dataDir, { recursive: true });
  await tma1.start();
  for (const { signal, body } of sent) assert.equal((await tma1.otlp(signal, body)).status, 200);
  assert.deepEqual(killed, await contents(tma1));
  assert.deepEqual(found, await rareHits(tma1));
});
