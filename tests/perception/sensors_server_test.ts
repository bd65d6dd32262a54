import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { ScratchFolder } from "../support/scratch_folder.ts";
import { ShopSession } from "../support/shop_session.ts";

const CHANGES = "SELECT change_type, attribution, file_path, git_message FROM tma1_external_changes ORDER BY ts";

Deno.test("the first block has the stack, and a later one what a person edited and committed", async () => {
  await using session = await ShopSession.start({ "go.mod": "module shop", "cart/cart.go": "package cart" });
  const stack = /stack: go · build=go · test=go test/;
  const startedAt = Date.now();
  const first = await session.hook("SessionStart", { source: "startup" });
  // On a busy machine the hook does not wait for the stack, which then comes with a prompt.
  if (Date.now() - startedAt < 100) assert.match(first, stack);
  else if (!stack.test(first)) await session.told(stack);

  await sleep(20);
  session.write({ "cart/cart.go": "package cart // by hand" });
  assert.match(await session.told(/external_human_changes: 1/), /external_files: .*cart\/cart\.go/);
  session.scratch.git("shop", "commit", "-am", "Tidy the cart");
  await session.told(/external_git: git_commit — Tidy the cart/);

  assert.deepEqual((await session.rows(CHANGES, 2)).map(Object.values), [
    ["file_modified", "human", `${session.root}/cart/cart.go`, null],
    ["git_commit", "human", null, "Tidy the cart"],
  ]);

  Deno.renameSync(`${session.root}/go.mod`, `${session.root}/Cargo.toml`);
  await session.told(/stack: rust/);
  assert.equal((await session.rows("SELECT 1 FROM tma1_project_state WHERE language = 'rust'")).length, 1);
});

Deno.test("what an agent's slow command writes is its own, even in a file that it does not name", async () => {
  await using session = await ShopSession.start({ "a.txt": "a", "b.txt": "b" });
  await session.hook("SessionStart", { source: "startup" });
  const call = { tool_name: "Bash", tool_use_id: "call-1", tool_input: { command: "./generate.sh" } };
  await session.hook("PreToolUse", call);
  await sleep(5_500);
  session.write({ "a.txt": "generated" });
  await session.rows(CHANGES);
  await session.hook("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } });
  await sleep(1_000);
  session.write({ "b.txt": "by hand" });
  assert.deepEqual((await session.rows(CHANGES, 2)).map(({ attribution }: { attribution: string }) => attribution), [
    "agent",
    "human",
  ]);
});

Deno.test("a checkout that is live under a link and its real path is one checkout", async () => {
  await using session = await ShopSession.start({ "a.txt": "a", "b.txt": "b", "c.txt": "c" });
  const link = session.scratch.path("link");
  Deno.symlinkSync(session.root, link);
  Deno.symlinkSync("b.txt", `${session.root}/alias.txt`);
  const linked = { session_id: "linked", cwd: link };
  await session.hook("SessionStart", { source: "startup" });
  await session.hook("SessionStart", { source: "startup", ...linked });
  await session.read("a.txt");
  await session.tool("Bash", { command: `cat ${link}/c.txt` }, linked);
  await sleep(20);

  const steps = [["a.txt", "a.txt"], ["new/d.txt", "new/d.txt"], ["alias.txt", "b.txt"]];
  for (const [index, [named, written]] of steps.entries()) {
    const work = () => session.write({ [written]: "by the agent" });
    await session.tool("Write", { file_path: `${link}/${named}` }, { ...linked, work });
    await session.rows(CHANGES, index + 1);
  }
  session.write({ "c.txt": "by hand" });
  assert.deepEqual((await session.rows(CHANGES, 4)).map(({ attribution, file_path }) => [attribution, file_path]), [
    ...steps.map(([, written]) => ["agent", `${session.root}/${written}`]),
    ["human", `${session.root}/c.txt`],
  ]);
  assert.match(await session.hook("UserPromptSubmit", { prompt: "Go on", ...linked }), /What you saw of c\.txt/);
  await session.told(/peer_edit_conflict.* a\.txt/);
});

Deno.test("a save that leaves a file as the agent knows it is no change", async () => {
  await using session = await ShopSession.start({ "read.txt": "a", "shown.txt": "b", "edited.txt": "c" });
  await session.hook("SessionStart", { source: "startup" });
  await session.read("read.txt");
  await session.tool("Bash", { command: "cat shown.txt" });
  await session.edit("edited.txt", "by the agent");
  await session.rows(CHANGES);
  await sleep(2_100);

  execFileSync("touch", [`${session.root}/read.txt`]);
  session.write({ "shown.txt": "b", "edited.txt": "by the agent" });
  session.write({ "mark.txt": "" });
  await session.rows(CHANGES, 2);
  // An edit of the same size counts, and so does taking it back.
  for (const [index, text] of ["z", "a"].entries()) {
    session.write({ "read.txt": text });
    await session.rows(CHANGES, 3 + index);
  }
  assert.deepEqual(
    (await session.rows(CHANGES)).map(({ file_path }) => file_path.slice(session.root.length + 1)),
    ["edited.txt", "mark.txt", "read.txt", "read.txt"],
  );
});

Deno.test("a live project is watched again after a restart", async () => {
  await using session = await ShopSession.start({ "a.txt": "a" });
  await session.hook("SessionStart", { source: "startup" });
  await session.tma1.restart();
  await sleep(100);
  session.write({ "a.txt": "by hand" });
  await session.told(/external_files: .*a\.txt/);
});

Deno.test("a file that is saved while git is still naming the project is not missed", async () => {
  using bin = new ScratchFolder();
  const PATH = Deno.env.get("PATH");
  bin.write({ git: `#!/bin/sh\nsleep 1\nPATH='${PATH}' exec git "$@"\n` });
  Deno.chmodSync(bin.path("git"), 0o755);
  await using session = await ShopSession.start({ "a.txt": "a" }, { PATH: `${bin.path(".")}:${PATH}` });
  await session.hook("SessionStart", { source: "startup" });
  await sleep(20);
  session.write({ "a.txt": "by hand" });
  await session.told(/external_files: .*a\.txt/);
});

Deno.test("a session in the home folder has no files watched", async () => {
  await using session = await ShopSession.start({ "a.txt": "a" });
  await session.hook("SessionStart", { source: "startup", session_id: "at-home", cwd: session.tma1.home });
  await session.hook("SessionStart", { source: "startup" });
  await sleep(20);
  for (const count of [1, 2]) {
    session.tma1.write(`notes-${count}.txt`, "private");
    session.write({ [`${count}.txt`]: "by hand" });
    await session.rows(CHANGES, count);
  }
  assert.deepEqual(await session.rows("SELECT DISTINCT project FROM tma1_external_changes"), [{ project: "shop" }]);
});

Deno.test("a named pipe, which blocks Deno's watcher, does not end the sensing", async () => {
  await using session = await ShopSession.start({ "a.txt": "a" });
  await session.hook("SessionStart", { source: "startup" });
  await sleep(20);
  session.write({ "a.txt": "by hand" });
  await session.rows(CHANGES);
  execFileSync("mkfifo", [`${session.root}/pipe`]);
  session.write({ "new/b.txt": "by hand" });
  await session.told(/new\/b\.txt/);
  session.write({ "new/c.txt": "by hand" });
  await session.told(/new\/c\.txt/);
  assert.equal((await session.tma1.stop())?.code, 0);
});
