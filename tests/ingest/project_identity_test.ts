import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { eventually, Tma1 } from "../support/server.ts";
import { claudeAnswer, claudePath, codexPath, codexStart, codexTotal, jsonLines } from "../support/transcript_lines.ts";

Deno.test("a project keeps its history as it gains a first commit and a remote", async (t) => {
  await using tma1 = await Tma1.start();
  const [cwd, namesake] = ["new/api", "old/api"].map((folder) => dirname(tma1.write(`${folder}/a.txt`, folder)));
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], { cwd, env: tma1.env });
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await tma1.run(args, { cwd });
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const record = async (sessionId: string, folder = cwd) => {
    tma1.write(claudePath(sessionId), jsonLines(claudeAnswer(sessionId, 100, 0, { cwd: folder })));
    await eventually(async () => (await tma1.query(`FROM tma1_sessions WHERE session_id = '${sessionId}'`)).length);
  };
  const calls = async (...flags: string[]) => JSON.parse(await run("usage", "--json", ...flags)).totals.calls;

  git("init", "-q");
  await record("before-commit");
  await record("unrelated", namesake);
  await run("build", "git", "--version");

  await t.step("search finds what came before the first commit", async () => {
    git("commit", "-q", "--allow-empty", "-m", "Begin");
    assert.match(await run("search", "answer"), /before-commit/);
    assert.doesNotMatch(await run("sessions"), /unrelated/);
  });

  await t.step("usage counts it as one project, apart from its namesake", async () => {
    await record("before-remote");
    git("remote", "add", "origin", "https://example.test/team/api.git");
    assert.equal(await calls("--project", "."), 2);
    assert.equal(await calls("--session", "before-c"), 1);
    assert.match((await tma1.run(["usage", "--session", "before"])).stderr, /may mean any of/);
    assert.match(await run("usage", "--by", "project"), /^api \(example\.test\/team\/api\) +2 /m);
    assert.deepEqual(await tma1.query("SELECT DISTINCT project_key FROM tma1_build_events"), [
      { project_key: "example.test/team/api" },
    ]);
  });

  await t.step("a Codex session in a worktree that is gone belongs to the remote that it names", async () => {
    const meta = { cwd: "/gone/api-fix", git: { repository_url: "git@example.test:team/api.git" } };
    tma1.write(codexPath("in-worktree"), jsonLines(...codexStart(0, "in-worktree", meta), codexTotal(1, 900)));
    const placed = "SELECT project, project_key FROM tma1_sessions WHERE session_id = 'in-worktree'";
    assert.deepEqual(await eventually(async () => (await tma1.query(placed))[0]), {
      project: "api",
      project_key: "example.test/team/api",
    });
  });

  await t.step("forgetting it leaves nothing under a former key", async () => {
    await run("forget", "--project", ".");
    assert.deepEqual(await tma1.query("SELECT session_id FROM tma1_sessions"), [{ session_id: "unrelated" }]);
  });
});
