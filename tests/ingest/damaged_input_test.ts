/** Seeded damage to every recording. A bad record may cost itself, and nothing else. */
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { damaged, withDamagedAttributes } from "../support/damage.ts";
import { recordedExport } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { Tma1 } from "../support/server.ts";
import { snapshot } from "../support/tally.ts";

const SEED = Number(Deno.env.get("FUZZ_SEED") ?? 1);
const recordings = Recording.all();

let draws = 0;
function draw<Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number) {
  return fc.sample(arbitrary, { seed: SEED * 1000 + draws++, numRuns });
}

async function assertHealthy(tma1: Tma1) {
  await tma1.settled();
  const { status, transcripts } = await tma1.status();
  assert.deepEqual([status, transcripts.unreadable], ["ok", []]);
  assert.doesNotMatch(tma1.output, /"level":"error"|Uncaught|is not (a function|iterable)|Cannot (read prop|convert)/);
}

Deno.test("damaged transcripts are read to their end, and reading them again adds nothing", async () => {
  await using tma1 = await Tma1.start();
  const files = new Map<string, string>();
  for (const recording of recordings) {
    for (const path of recording.files("home").filter((path) => path.includes(".jsonl"))) {
      const lines = readFileSync(path, "utf8").trim().split("\n").filter((line) => line.length < 20_000);
      const versions = fc.tuple(...lines.map((line) => fc.oneof(fc.constant(line), damaged(JSON.parse(line)))));
      const name = relative(join(recording.folder, "home"), path);
      for (const [index, version] of (await draw(versions, 8)).entries()) {
        const copy = basename(name) === "events.jsonl"
          ? join(`${dirname(name)}-${index}`, basename(name))
          : join(dirname(name), `${index}${basename(name)}`);
        files.set(copy, `\t${version.join("\n")}`);
      }
    }
  }

  for (const [path, text] of files) tma1.write(path, text);
  await assertHealthy(tma1);
  assert.ok((await tma1.status()).transcripts.broken_lines > 50);
  const once = await snapshot(tma1);
  assert.ok(once.length > 500);

  // Another kind of space at the start makes it a rewritten file whose lines keep their offsets.
  await tma1.restart();
  for (const [path, text] of files) tma1.write(path, text.replace(/^\t/, " "));
  await assertHealthy(tma1);
  assert.deepEqual(await snapshot(tma1), once);
});

Deno.test("a damaged hook is answered with JSON or with nothing, and the next hook is stored", async () => {
  await using tma1 = await Tma1.start();
  for (const recording of recordings) {
    for (const { payload, event } of recording.hooks(tma1.home)) {
      for (const text of await draw(damaged(payload), 6)) {
        const reply = await tma1.hook(text, { source: recording.agentSource, ...event && { event } });
        if (reply !== "") assert.match(JSON.stringify(JSON.parse(reply)), /<tma1-context>/);
      }
    }
  }
  await assertHealthy(tma1);
  await tma1.restart();
  await tma1.hook({ hook_event_name: "SessionStart", session_id: "sound" });
  await assertHealthy(tma1);
  assert.equal((await tma1.query("SELECT 1 FROM tma1_hook_events WHERE session_id = 'sound'")).length, 1);
});

Deno.test("an export with damaged attributes is stored, and sending it again adds nothing", async () => {
  await using tma1 = await Tma1.start();
  const exports = [];
  for (const path of recordings.flatMap((recording) => recording.files("otlp"))) {
    const signal = /-(logs|traces)\.[\w.]+$/.exec(path)?.[1];
    if (!signal || statSync(path).size > 100_000) continue;
    for (const body of await draw(withDamagedAttributes(recordedExport(path)), 1)) exports.push({ path, signal, body });
  }
  const snapshots = [];
  for (const _round of [1, 2]) {
    for (const { path, signal, body } of exports) {
      const { status, text } = await tma1.otlp(signal, body);
      assert.equal(status, 200, `${path}: ${text}`);
    }
    await assertHealthy(tma1);
    snapshots.push(await snapshot(tma1));
  }
  assert.ok(snapshots[0].length > 100);
  assert.deepEqual(snapshots[1], snapshots[0]);
});
