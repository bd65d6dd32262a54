import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { SensedFolder } from "../support/sensed_folder.ts";
import { eventually } from "../support/server.ts";

const MODES = { "folder by folder": {}, "past the limit": { maxWatches: 1 }, "as a whole tree": { recursive: true } };

for (const [mode, options] of Object.entries(MODES)) {
  Deno.test(`files that come, change and go are seen ${mode}`, async () => {
    await using shop = new SensedFolder({ "src/a.ts": "a", "src/b.ts": "b", "lib/deep/c.ts": "c" }, options);
    assert.deepEqual(await shop.start(), []);
    const steps: [string, string[]][] = [
      ["echo x > src/a.ts; rm src/b.ts; echo x > 'src/é f.ts'", [
        "added src/é f.ts",
        "deleted src/b.ts",
        "modified src/a.ts",
      ]],
      ["mkdir -p new/er; echo x > new/er/d.ts", ["added new/er/d.ts"]],
      ["echo xx > new/er/d.ts", ["modified new/er/d.ts"]],
      ["mv lib pkg", ["added pkg/deep/c.ts", "deleted lib/deep/c.ts"]],
      ["echo xx > pkg/deep/c.ts", ["modified pkg/deep/c.ts"]],
      ["mkdir -p ../next/er; echo y > ../next/er/d.ts; mv new ../old; mv ../next new", ["modified new/er/d.ts"]],
      ["echo yyy > new/er/d.ts", ["modified new/er/d.ts"]],
      ["rm -r pkg; ln -s . pkg", ["added pkg", "deleted pkg/deep/c.ts"]],
      ["cat src/a.ts; chmod +x src/a.ts", []],
    ];
    for (const [script, expected] of steps) {
      assert.deepEqual(await shop.changes(script, expected.length), expected, script);
    }
  });
}

Deno.test("a save by rename is one change, at the time of the write", async () => {
  await using shop = new SensedFolder({ "a.ts": "a" });
  await shop.start();
  const saves = [
    () => ["a.ts.tmp.81.f00d", "a.ts"],
    () => [".a.ts.Xy12", "a.ts"],
    () => (Deno.renameSync(`${shop.root}/a.ts`, `${shop.root}/a.ts~`), ["a.ts", "a.ts"]),
  ];
  for (const [index, save] of saves.entries()) {
    const [written, final] = save().map((name) => `${shop.root}/${name}`);
    Deno.writeTextFileSync(written!, `save ${index}`);
    Deno.renameSync(written!, final!);
    assert.deepEqual(await shop.changes("true", 1), ["modified a.ts"]);
    assert.equal(shop.events[0]?.ts, Deno.statSync(final!).mtime?.getTime());
  }
});

Deno.test("a file that keeps an old time when moved is dated by the move", async () => {
  await using shop = new SensedFolder({});
  await shop.start();
  const before = Date.now();
  await shop.changes("touch -t 200101010000 ../old; mv ../old old", 1);
  assert.ok(shop.events[0]!.ts >= before - 20);
});

Deno.test("git's ignore rules hold at every level, and our own files cause nothing", async () => {
  await using shop = new SensedFolder({
    ".gitignore": "\ufeff# output\r\n*.log\r\nbuild/\r\n!vendor/\r\n",
    "app/.gitignore": "!keep.log\n!build/\n/secret",
    ".git/info/exclude": "private.*",
    "../ignore": "*.bak\nvendor/",
  });
  await shop.start();
  const folders = "build app/build app/sub vendor data node_modules/x nested/.git";
  const ignored =
    "a.log build/a app/secret app/build/b.log private.txt a.bak data/db node_modules/x/a nested/a .tma1-context.md .a.swp";
  const seen = ["app/build/a", "app/keep.log", "app/sub/secret", "vendor/a"];
  const changes = await shop.changes(`mkdir -p ${folders}; touch ${ignored} ${seen.join(" ")}`, seen.length);
  assert.deepEqual(changes, seen.map((name) => `added ${name}`));
});

Deno.test("a changed ignore file takes effect, and what it hides or shows is no change", async () => {
  await using shop = new SensedFolder({ ".gitignore": "one/", "one/deep/a": "", "two/deep/b": "" });
  // What was written in the second before the rules changed does count.
  await sleep(1_100);
  await shop.start();
  assert.deepEqual(await shop.changes("echo b > .gitignore", 1), ["modified .gitignore"]);
  assert.deepEqual(await shop.changes("echo x > two/deep/b; echo x > one/deep/a", 1), ["modified one/deep/a"]);
});

Deno.test("a flood is cut off, and an edit after it is seen", async () => {
  await using shop = new SensedFolder({ "a.ts": "" });
  await shop.start();
  shop.sh("mkdir many; cd many; seq 5000 | xargs touch");
  await eventually(() => shop.events.length >= 1_000);
  await sleep(500);
  assert.ok(shop.events.length < 2_000, `${shop.events.length} changes`);
  assert.deepEqual(await shop.changes("echo x > a.ts", 1), ["modified a.ts"]);
});

Deno.test("mass deletion in a large tree is sat out, and nothing is lost", async () => {
  await using shop = new SensedFolder({ "a.ts": "" });
  shop.sh("seq 1000 | xargs mkdir; cd 1; seq 800 | xargs touch");
  await shop.start();
  assert.equal((await shop.changes("rm 1/*; echo x > a.ts", 801)).length, 801);
  assert.deepEqual(await shop.changes("touch 999/new", 1), ["added 999/new"]);
});

Deno.test("paths keep the spelling of a root that is a link", async () => {
  await using shop = new SensedFolder({ "a.ts": "" });
  Deno.symlinkSync(shop.root, shop.root = shop.scratch.path("link"));
  await shop.start();
  assert.deepEqual(await shop.changes("echo x > a.ts", 1), ["modified a.ts"]);
});
