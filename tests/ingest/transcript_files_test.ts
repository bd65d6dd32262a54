/** Whatever happens to a file, nothing stored is lost and nothing is doubled. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { Tma1 } from "../support/server.ts";
import { gain, type Tally } from "../support/tally.ts";
import {
  at,
  claudeAnswer,
  claudePath,
  codexPath,
  codexStart,
  codexTotal,
  jsonLines,
} from "../support/transcript_lines.ts";

let tma1: Tma1;
Deno.test.beforeAll(async () => void (tma1 = await Tma1.start()));
Deno.test.afterAll(() => tma1[Symbol.asyncDispose]());

async function assertGain(act: () => unknown, calls: number, total: number) {
  const gained: Tally = await gain(tma1, act);
  assert.deepEqual({ calls: gained.calls, total: gained.total }, { calls, total });
}

async function messagesOf(sessionId: string) {
  const rows = await tma1.query(
    `SELECT content FROM tma1_messages WHERE session_id = '${sessionId}' AND content <> '' ORDER BY 1`,
  );
  return rows.map(({ content }: { content: string }) => content);
}

async function skipped() {
  await tma1.settled();
  const { broken_lines: brokenLines, unknown_lines: unknownLines, unreadable } = (await tma1.status()).transcripts;
  assert.deepEqual(unreadable, []);
  return { brokenLines, unknownLines };
}

function rollout(threadId: string, ...totals: number[]) {
  return jsonLines(...codexStart(0, threadId), ...totals.map((total, index) => codexTotal(index + 1, total)));
}

Deno.test("a deleted transcript stays counted, readable and searchable, also after a restart", async () => {
  const path = tma1.write(claudePath("deleted"), jsonLines(claudeAnswer("msg_deleted", 100)));
  await tma1.settled();
  await assertGain(() => (Deno.removeSync(path), tma1.restart()), 0, 0);
  assert.deepEqual(await messagesOf("deleted"), ["Answer msg_deleted"]);
  const { stdout } = await tma1.run(["search", "msg_deleted", "--all-projects"]);
  assert.match(stdout, /Answer msg_deleted/);
});

Deno.test("a transcript that is deleted before it is read is no error", async () => {
  const paths = Array.from({ length: 20 }, (_, index) => tma1.write(claudePath(`brief-${index}`), "{}"));
  while ((await tma1.status()).pending === 0 && paths.length < 100) {
    paths.push(tma1.write(claudePath(`brief-${paths.length}`), "{}"));
  }
  for (const path of paths) Deno.removeSync(path);
  await skipped();
});

Deno.test("an agent's folder that is deleted and made again is still followed", async () => {
  const path = tma1.write(claudePath("before"), jsonLines(claudeAnswer("msg_before", 1)));
  await tma1.settled();
  Deno.removeSync(dirname(dirname(path)), { recursive: true });
  await assertGain(() => tma1.write(claudePath("after"), jsonLines(claudeAnswer("msg_after", 2))), 1, 2);
});

Deno.test("a truncated transcript is followed from its new end", async () => {
  const [a, b, c] = [1, 10, 100].map((tokens) => jsonLines(claudeAnswer(`msg_cut_${tokens}`, tokens)));
  const write = (text: string) => () => tma1.write(claudePath("cut"), text);
  await assertGain(write(a + b), 2, 11);
  await assertGain(write(a), 0, 0);
  await assertGain(write(""), 0, 0);
  await assertGain(write(c + a), 1, 100);
  assert.equal((await messagesOf("cut")).length, 3);
});

Deno.test("a transcript that is rewritten, at the same size or longer, is read again", async () => {
  const lines = (...ids: number[]) => ids.map((id) => claudeAnswer(`msg_new_${id}`, id, 0, { uuid: `new-${id}` }));
  const write = (...ids: number[]) => () => tma1.write(claudePath("new"), jsonLines(...lines(...ids)));
  const kept = [10, 11, 12, 13, 14];
  await assertGain(write(...kept, 20), 6, 80);
  await assertGain(write(...kept, 30), 1, 30);
  await assertGain(write(40, ...kept, 20, 50), 2, 90);
  assert.equal((await messagesOf("new")).length, 9);
});

Deno.test("a half-written last line waits, even if it stops inside a character", async () => {
  const before = await skipped();
  const bytes = new TextEncoder().encode(jsonLines(claudeAnswer("msg_€", 100)));
  const cut = bytes.lastIndexOf(0xe2) + 1;
  const append = (part: Uint8Array) => () => tma1.write(claudePath("half"), part, { append: true });
  await assertGain(append(bytes.subarray(0, cut)), 0, 0);
  await tma1.restart();
  await assertGain(append(bytes.subarray(cut, -1)), 1, 100);
  await assertGain(append(bytes.subarray(-1)), 0, 0);
  assert.deepEqual(await messagesOf("half"), ["Answer msg_€"]);
  assert.deepEqual(await skipped(), before);
});

Deno.test("broken lines and unknown types are skipped, and /status counts each once", async () => {
  const { brokenLines, unknownLines } = await skipped();
  const text = [
    '{"type":"assistant","mess\n',
    "\0\0\0\n",
    jsonLines({ ...claudeAnswer("msg_undated", 1), timestamp: "soon" }),
    jsonLines({ type: "hologram", timestamp: at(0) }),
    jsonLines(claudeAnswer("msg_fine", 100, 0, { version: "99.0.0", novelty: { a: 1 } })),
  ].join("");
  await assertGain(() => tma1.write(claudePath("broken"), text), 1, 100);
  const expected = { brokenLines: brokenLines + 3, unknownLines: unknownLines + 1 };
  assert.deepEqual(await skipped(), expected);
  await assertGain(() => tma1.write(claudePath("broken"), jsonLines(claudeAnswer("msg_first", 5)) + text), 1, 5);
  await tma1.restart();
  assert.deepEqual(await skipped(), expected);
});

Deno.test("a byte order mark, CRLF and blank lines change nothing", async () => {
  const before = await skipped();
  const text = `\uFEFF${rollout("windows", 100, 250).replaceAll("\n", "\r\n\r\n")}`;
  await assertGain(() => tma1.write(codexPath("windows"), text), 2, 250);
  assert.deepEqual(await skipped(), before);
});

Deno.test("a rollout that is archived, compressed and then resumed counts once", async () => {
  const text = rollout("moved", 900, 2000);
  const [live, archived] = [codexPath("moved"), codexPath("moved", "archived_sessions")];
  const replace = (old: string, path: string, content: string | Uint8Array) => () => {
    tma1.write(path, content);
    Deno.removeSync(join(tma1.home, old));
  };
  await assertGain(() => tma1.write(live, text), 2, 2000);
  Deno.mkdirSync(dirname(join(tma1.home, archived)));
  await assertGain(() => Deno.renameSync(join(tma1.home, live), join(tma1.home, archived)), 0, 0);
  await assertGain(replace(archived, `${archived}.zst`, zstdCompressSync(text)), 0, 0);
  await assertGain(replace(`${archived}.zst`, live, rollout("moved", 900, 2000, 2060)), 1, 60);
});

Deno.test("a compressed rollout is read when it is whole, in one frame or several", async () => {
  const text = rollout("packed", 900, 2000, 2060);
  const frames = [text.slice(0, 250), text.slice(250)].map((part) => zstdCompressSync(part));
  const path = `${codexPath("packed")}.zst`;
  await assertGain(() => tma1.write(path, frames[0].subarray(0, 40)), 0, 0);
  await assertGain(() => tma1.write(path, new Uint8Array([...frames[0], ...frames[1]])), 3, 2060);
  await skipped();
});

Deno.test("a file that cannot be read is named in /status until it is gone, and costs only itself", async () => {
  const path = tma1.write(`${codexPath("garbled")}.zst`, "This is not Zstandard.");
  await assertGain(() => tma1.write(codexPath("sound"), rollout("sound", 70)), 1, 70);
  const { unreadable } = (await tma1.status()).transcripts;
  assert.deepEqual(unreadable.map((file: { path: string }) => file.path), [path]);
  Deno.removeSync(path);
  await skipped();
});

Deno.test("a project folder that is moved or copied counts once", async () => {
  const text = jsonLines(claudeAnswer("msg_roaming", 100));
  const folder = dirname(tma1.write(".claude/projects/-old-name/roaming.jsonl", text));
  await tma1.settled();
  await assertGain(() => Deno.renameSync(folder, `${folder}-2`), 0, 0);
  await assertGain(() => tma1.write(".claude/projects/-copy/roaming.jsonl", text), 0, 0);
  const more = jsonLines(claudeAnswer("msg_roamed", 5));
  await assertGain(() => tma1.write(".claude/projects/-old-name-2/roaming.jsonl", more, { append: true }), 1, 5);
  assert.equal((await messagesOf("roaming")).length, 2);
});
