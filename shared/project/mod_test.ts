import assert from "node:assert/strict";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { resolveProject } from "./mod.ts";

Deno.test("namesakes are two projects, and a worktree and a subfolder are not", async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "one/api/src/package.json": "{}" });
  const [one, two] = [scratch.repository("one/api"), scratch.repository("two/api")];
  scratch.git("one/api", "worktree", "add", "../feature");
  const key = scratch.git("one/api", "rev-parse", "HEAD");

  assert.deepEqual(await resolveProject(one), { key, name: "api", root: one });
  assert.deepEqual(await resolveProject(`${one}/src/`), { key, name: "api", root: one });
  const worktree = scratch.path("one/feature");
  assert.deepEqual(await resolveProject(`${worktree}/src`), { key, name: "api", root: worktree });
  assert.deepEqual(await resolveProject(two), {
    key: scratch.git("two/api", "rev-parse", "HEAD"),
    name: "api",
    root: two,
  });
});

Deno.test("a bare repository's worktree takes its name, and a submodule is its own project", async () => {
  using scratch = new ScratchFolder();
  const library = scratch.repository("library");
  scratch.repository("app");
  scratch.git("app", "submodule", "add", library, "vendor/lib");
  scratch.git("app/vendor/lib", "remote", "set-url", "origin", "git@example.com:team/library.git");
  scratch.git(".", "clone", "--bare", "app", "shop.git");
  scratch.git("shop.git", "worktree", "add", "../checkout");

  const root = scratch.path("app/vendor/lib");
  assert.deepEqual(await resolveProject(root), { key: "example.com/team/library", name: "lib", root });
  assert.equal((await resolveProject(scratch.path("checkout"))).name, "shop");
});

Deno.test("without git, the nearest manifest or else the folder is the project", async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "tool/go.mod": "", "tool/cmd/main.go": "", "notes/.git/stray": "" });
  const [tool, notes] = [scratch.path("tool"), scratch.path("notes")];
  assert.deepEqual(await resolveProject(`${tool}/cmd`), { key: tool, name: "tool", root: tool });
  assert.deepEqual(await resolveProject(notes), { key: notes, name: "notes", root: notes });
});

Deno.test("a folder that is gone, or was never on this system, still resolves", async () => {
  using scratch = new ScratchFolder();
  const root = scratch.repository("api");
  assert.deepEqual(await resolveProject(`${root}/.claude/worktrees/gone`), await resolveProject(root));
  assert.equal((await resolveProject(scratch.path("deleted"))).name, "deleted");
  assert.equal((await resolveProject("C:\\code\\shop")).name, "shop");
  for (const odd of ["", ".", "/a\0b"]) assert.equal((await resolveProject(odd)).root, odd);
});

Deno.test("a checkout has one root, whichever link leads to it", async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "real/go.mod": "", "real/cmd/main.go": "" });
  const [real, link, inner] = [scratch.path("real"), scratch.path("link"), scratch.path("inner")];
  Deno.symlinkSync(real, link);
  Deno.symlinkSync(`${real}/cmd`, inner);
  assert.deepEqual(await resolveProject(`${link}/cmd`), { key: real, name: "real", root: real });
  assert.deepEqual(await resolveProject(inner), { key: real, name: "real", root: real });
});

Deno.test("a later repository is noticed, and a removed worktree is remembered", { timeout: 30_000 }, async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "late/notes.txt": "" });
  scratch.repository("api");
  scratch.git("api", "worktree", "add", "../feature");
  const [late, feature] = [scratch.path("late"), scratch.path("feature")];
  const before = await resolveProject(feature);
  assert.equal((await resolveProject(late)).key, late);

  scratch.git("api", "worktree", "remove", "../feature");
  scratch.repository("late");
  while ((await resolveProject(late)).key === late) await new Promise((wake) => setTimeout(wake, 100));
  assert.equal((await resolveProject(late)).key, scratch.git("late", "rev-parse", "HEAD"));
  assert.deepEqual(await resolveProject(feature), before);
});
