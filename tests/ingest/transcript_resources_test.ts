/** Memory, descriptors and disk stay bounded, however much the agents have written. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { resourcesOf } from "../../bench/benchmark.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { gain, tally } from "../support/tally.ts";
import { claudeAnswer, claudePath, jsonLines } from "../support/transcript_lines.ts";

const MB = 1 << 20;
/** It is measured through `/proc`. */
const LINUX_ONLY = { ignore: Deno.build.os !== "linux" };

/** Adds a call and a megabyte of bookkeeping, which is most of a real transcript, `count` times. */
function grow(tma1: Tma1, sessionId: string, count: number) {
  const bulk = jsonLines({ type: "api-request-blob", text: "x".repeat(MB / 8) }).repeat(8);
  for (let written = 0; written < count; written++) {
    tma1.write(claudePath(sessionId), bulk + jsonLines(claudeAnswer(crypto.randomUUID(), 1)), { append: true });
  }
}

Deno.test("a 700 MB transcript is read in bounded memory, and then only its new bytes", LINUX_ONLY, async () => {
  await using tma1 = new Tma1();
  grow(tma1, "small", 50);
  await tma1.start();
  await tma1.settled();
  const { peakMemory: before } = resourcesOf(tma1.process!.pid);
  await tma1.stop();

  grow(tma1, "huge", 700);
  grow(tma1, "beside", 1);
  await tma1.start();
  // A line that is added in the middle of the import must not wait for another.
  await eventually(async () => (await tma1.status()).transcripts.bytes_read > 20 * MB);
  grow(tma1, "huge", 1);
  await eventually(async () => (await tma1.status()).pending === 0, "the import", 300_000);
  assert.equal((await tally(tma1)).calls, 752);
  const { peakMemory } = resourcesOf(tma1.process!.pid);
  assert.ok(peakMemory < before + 200, `${peakMemory} MB for 700 MB, against ${before} MB for 50 MB`);

  for (const restart of [false, true]) {
    if (restart) await tma1.restart();
    const line = jsonLines(claudeAnswer(crypto.randomUUID(), 1));
    assert.equal((await gain(tma1, () => tma1.write(claudePath("huge"), line, { append: true }))).calls, 1);
    assert.equal((await tma1.status()).transcripts.bytes_read, line.length);
  }
});

Deno.test("5,000 session folders are followed with 256 descriptors", LINUX_ONLY, async () => {
  await using tma1 = new Tma1();
  tma1.command = ["/bin/sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", ...tma1.command];
  const write = (index: number, name: string) =>
    tma1.write(claudePath(`s${index}/subagents/agent-${name}`), jsonLines(claudeAnswer(`msg_${index}${name}`, 1)));
  for (let index = 0; index < 5000; index++) write(index, "a");
  await tma1.start();
  await eventually(async () => (await tma1.status()).pending === 0, "the import", 300_000);
  assert.equal((await tally(tma1)).calls, 5000);

  write(17, "b");
  write(5000, "a");
  await eventually(async () => (await tally(tma1)).calls === 5002, "the new sessions");
  assert.deepEqual((await tma1.status()).transcripts.unreadable, []);
});

Deno.test("a data folder below a watched one feeds nothing back, and its log stays bounded", async () => {
  await using tma1 = new Tma1();
  tma1.env.TMA1_DATA_DIR = join(tma1.home, ".claude", "projects", "tma1");
  await tma1.start();
  const reader = await fetch(`${tma1.url}/api/hooks/stream`);
  const log = join(tma1.env.TMA1_DATA_DIR, "data", "tma1.duckdb.wal");

  let longest = 0;
  for (let round = 0; round < 12; round++) {
    const answers = Array.from({ length: 200 }, (_, index) => {
      const answer = claudeAnswer(`msg_${round}_${index}`, 1);
      answer.message.content[0].text = `${crypto.randomUUID()} and so on. `.repeat(550);
      return answer;
    });
    tma1.write(claudePath("busy"), jsonLines(...answers), { append: true });
    assert.equal((await tally(tma1)).calls, 200 * (round + 1));
    longest = Math.max(longest, await Deno.stat(log).then(({ size }) => size, () => 0));
  }
  assert.ok(longest > 0 && longest < 32 * MB, `the log reached ${longest} bytes of the 64 MB written`);
  const { pending, transcripts: { files } } = await tma1.status();
  assert.deepEqual({ pending, files }, { pending: 0, files: 1 });
  await reader.body!.cancel();
});
