import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import { zstdCompressSync } from "node:zlib";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { gain, tally } from "../support/tally.ts";
import { at, claudeAnswer, claudePath, jsonLines } from "../support/transcript_lines.ts";

let tma1: Tma1;
Deno.test.beforeAll(async () => void (tma1 = await Tma1.start()));
Deno.test.afterAll(() => tma1[Symbol.asyncDispose]());

const storeOf = (agent: string) => `.openclaw/agents/${agent}/agent/openclaw-agent.sqlite`;

function entry(id: string, input: number) {
  const message = { role: "assistant", model: "gpt-5", content: [], usage: { input } };
  return { type: "message", id, timestamp: at(input), message };
}

/** An agent's database, held open as its gateway holds it. */
class Gateway extends DatabaseSync {
  constructor(agent: string, journal: "wal" | "delete", columns = ", event_zstd BLOB") {
    super(tma1.write(storeOf(agent), ""));
    this.exec(`PRAGMA busy_timeout = 60000; PRAGMA journal_mode = ${journal};
      CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER${columns})`);
  }

  add(seq: number, value: string | Uint8Array, column = "event_json") {
    this.prepare(`INSERT INTO transcript_events (session_id, seq, ${column}, created_at) VALUES ('s', ?, ?, ?)`)
      .run(seq, value, ++Gateway.clock);
  }

  static clock = 0;
}

async function tokensFrom(act: () => unknown) {
  return (await gain(tma1, act)).total;
}

/** A commit that is slow to reach the disk is noticed a moment later. */
async function assertAdds(tokens: number, act: () => unknown) {
  const { total } = await tally(tma1);
  act();
  assert.equal(
    (await eventually(() => tally(tma1).then((now) => now.total >= total + tokens && now))).total,
    total + tokens,
  );
}

async function unreadable(): Promise<{ path: string; error: string }[]> {
  return (await tma1.status()).transcripts.unreadable;
}

Deno.test("rows that are only in the write-ahead log are read, plain or compressed, and the log is not held", async () => {
  using gateway = new Gateway("live", "wal");
  await assertAdds(1, () => gateway.add(1, JSON.stringify(entry("live-1", 1))));
  const packed = zstdCompressSync(JSON.stringify(entry("live-2", 10)));
  await assertAdds(10, () => gateway.add(2, packed, "event_zstd"));
  assert.equal(gateway.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get()!.busy, 0);
});

Deno.test("a session that is rewritten, or imported from its file, counts once", async () => {
  const entries = [entry("kept-1", 1), entry("kept-2", 10)];
  assert.equal(await tokensFrom(() => tma1.write(".openclaw/agents/kept/sessions/s.jsonl", jsonLines(...entries))), 11);
  using gateway = new Gateway("kept", "wal", "");
  const rewrite = (...rows: object[]) => () => {
    gateway.exec("BEGIN; DELETE FROM transcript_events");
    rows.forEach((row, index) => gateway.add(index + 1, JSON.stringify(row)));
    gateway.exec("COMMIT");
  };
  await assertAdds(1000, rewrite(...entries, entry("kept-3", 1000)));
  await assertAdds(100, rewrite(entry("kept-4", 100), entries[1], entries[0]));
  await assertAdds(0, rewrite());
});

Deno.test("a row that is not JSON or not Zstandard is counted and skipped", async () => {
  const before = (await tma1.status()).transcripts.broken_lines;
  using gateway = new Gateway("rows", "wal");
  gateway.add(1, "{");
  gateway.add(2, new Uint8Array([1, 2, 3]), "event_zstd");
  await assertAdds(5, () => gateway.add(3, JSON.stringify(entry("rows-1", 5))));
  assert.equal((await tma1.status()).transcripts.broken_lines, before + 2);
});

Deno.test("a locked database holds up no other source, and is read once it is free", async () => {
  using gateway = new Gateway("locked", "delete");
  const { total } = await tally(tma1);
  gateway.exec("PRAGMA locking_mode = EXCLUSIVE");
  gateway.add(1, JSON.stringify(entry("locked-1", 1)));
  await eventually(async () => (await unreadable()).some(({ error }) => error.includes("locked")));
  assert.equal(await tokensFrom(() => tma1.write(claudePath("free"), jsonLines(claudeAnswer("msg_free", 10)))), 10);

  gateway.close();
  await eventually(async () => (await tally(tma1)).total === total + 11);
  assert.deepEqual(await unreadable(), []);
});

Deno.test("a damaged database is named and left as it is, holds up no other source, and is read once repaired", async () => {
  const recording = new Recording("openclaw/sqlite-2026.9");
  const whole = readFileSync(recording.files("home")[0]);
  const damaged = { text: Buffer.from("no database ".repeat(99)), cut: whole.subarray(0, 20_000) };
  for (const [agent, bytes] of Object.entries(damaged)) {
    const path = tma1.write(storeOf(agent), bytes);
    assert.equal(
      await tokensFrom(() => tma1.write(claudePath(agent), jsonLines(claudeAnswer(`msg_${agent}`, 10)))),
      10,
    );
    assert.ok((await unreadable()).some((file) => file.path === path), agent);
    assert.deepEqual(readFileSync(path), bytes);
  }
  assert.equal((await tma1.status()).status, "ok");

  const { input_total, output } = recording.expected.totals.tokens;
  assert.equal(await tokensFrom(() => tma1.write(storeOf("cut"), whole)), input_total + output);
  assert.equal((await unreadable()).length, 1);
});
