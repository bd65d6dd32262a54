import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Flood } from "../../bench/otlp_flood.ts";
import { digest } from "../../shared/digest.ts";
import { DuckDbEngine } from "../../store/duckdb/engine.ts";
import { FORMAT_VERSION } from "../../store/migrations.ts";
import { schemaVersion } from "../../store/tables.ts";
import { eventually } from "../support/server.ts";
import { Agent } from "./support/agent.ts";
import { contents, rareHits } from "./support/contents.ts";
import { filledServer } from "./support/filled.ts";
import { seeded, times } from "./support/scale.ts";

const random = seeded();

function scribbled(bytes: Buffer, at: number) {
  return bytes.fill(random.token(64), at, Math.min(bytes.length, at + 512));
}

Deno.test("a store that cannot be trusted", async (t) => {
  await using tma1 = await filledServer(1e6);
  const folder = join(tma1.dataDir, "data");
  const [store, log, index] = ["tma1.duckdb", "tma1.duckdb.wal", "search.sqlite"].map((name) => join(folder, name));
  // Both the file and its log hold rows.
  await tma1.restart();
  const flood = new Flood("logs");
  await flood.send(tma1, 1, () => flood.acknowledged < 2000);
  const whole = await contents(tma1);
  await tma1.stop("SIGKILL");
  cpSync(folder, `${folder}.good`, { recursive: true });
  const repair = () => {
    rmSync(folder, { recursive: true });
    cpSync(`${folder}.good`, folder, { recursive: true });
  };
  const fingerprint = () => [store, log].map((path) => existsSync(path) && digest(readFileSync(path)));
  const damage = (path: string, change: (bytes: Buffer) => Uint8Array) =>
    writeFileSync(path, change(readFileSync(path)));

  async function assertRefused(cause: RegExp, commands = ["serve"]) {
    const before = fingerprint();
    for (const command of commands) {
      const { code, stderr } = await tma1.run([command], { signal: AbortSignal.timeout(30_000) });
      assert.match(stderr, cause);
      assert.deepEqual([code, /\n +at /.test(stderr)], [1, false], stderr);
      assert.deepEqual(fingerprint(), before);
    }
  }

  const damages: Record<string, () => void> = {
    "a scribbled header": () => damage(store, (bytes) => scribbled(bytes, 0)),
    "half its file": () => damage(store, (bytes) => bytes.subarray(0, bytes.length >> 1)),
    "an empty file": () => writeFileSync(store, ""),
    "a log but no file": () => rmSync(store),
    "a scribbled log": () => damage(log, (bytes) => scribbled(bytes, bytes.length >> 1)),
  };
  for (const [name, inflict] of Object.entries(damages)) {
    await t.step(`is refused untouched with ${name}`, async () => {
      repair();
      inflict();
      await assertRefused(/tma1\.duckdb.* is damaged[^]*[Mm]ove/);
    });
  }

  await t.step("is refused untouched if a newer version wrote it", async () => {
    repair();
    const engine = await DuckDbEngine.open(folder);
    await engine.write((writer) =>
      writer.append(schemaVersion, [{ ts: 0, version: FORMAT_VERSION + 1, description: "" }])
    );
    // As a crash would leave it, with a log that opening the store would fold into the file.
    const crashed = [store, log].map((path) => readFileSync(path));
    await engine.close();
    await assertRefused(/format version .* Upgrade tma1/);
    [store, log].forEach((path, at) => writeFileSync(path, crashed[at]));
    await assertRefused(/format version .* Upgrade tma1/, ["serve", "usage"]);
  });

  await t.step("gives an error or the truth, but no wrong answer, with a scribble anywhere", async () => {
    for (let round = 0; round < times(2, 30); round++) {
      repair();
      damage(store, (bytes) => scribbled(bytes, random.between(12_288, bytes.length - 1)));
      tma1.output = "";
      try {
        await tma1.start();
        await eventually(async () => {
          const { error, pending } = await tma1.status();
          if (error) throw new Error(error);
          return pending === 0;
        });
        assert.deepEqual(await contents(tma1), whole);
      } catch (error) {
        assert.match(error.message, /is damaged/);
        assert.doesNotMatch(tma1.output, /\n +at /);
      }
      await tma1.stop("SIGKILL");
    }
  });

  await t.step("has its search index made anew, however that is damaged", async () => {
    repair();
    await tma1.start();
    const found = await rareHits(tma1);
    assert.equal(found.length, 3);
    for (
      const change of [
        (bytes) => scribbled(bytes, 0),
        (bytes) => bytes.fill(7, bytes.length >> 2),
        (bytes) => bytes.subarray(0, 9000),
      ]
    ) {
      await tma1.stop();
      damage(index, change);
      await tma1.start();
      assert.deepEqual(await rareHits(tma1), found);
    }
    assert.match(tma1.output, /The search index is being made anew/);
  });

  await t.step("is rebuilt from the transcripts once it is moved away", async () => {
    const calls = () => tma1.count("tma1_llm_calls WHERE agent_source <> 'genai'");
    const before = await calls();
    await tma1.stop();
    for (const path of [store, log]) rmSync(path, { force: true });
    await new Agent(tma1).step();
    await tma1.start();
    assert.equal(await calls(), before + 1);
  });
});
