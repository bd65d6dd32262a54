import assert from "node:assert/strict";
import { gitFoldersOf } from "../../shared/project/git.ts";
import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { GitSensor } from "./git_sensor.ts";

/** @returns a function that runs git commands in `folder`, and gives what the sensor makes of them. */
async function sense(scratch: ScratchFolder, folder: string) {
  const sensor = new GitSensor((await gitFoldersOf(scratch.path(folder)))!.own, Date.now());
  assert.deepEqual(await sensor.poll(), []);
  return async (...commands: string[]) => {
    for (const command of commands) scratch.git(folder, ...command.split(" "));
    return (await sensor.poll()).map(({ changeType, gitMessage }) => `${changeType} ${gitMessage}`);
  };
}

const commit = (subject: string) => `commit --allow-empty -m ${subject}`;

Deno.test("each commit and switch is reported once, in order, from a repository's first", async () => {
  using scratch = new ScratchFolder();
  scratch.git(".", "init", "-b", "main");
  const git = await sense(scratch, ".");
  assert.deepEqual(await git(commit("One"), "switch -c topic", commit("Two")), [
    "git_commit One",
    "git_branch_switch topic",
    "git_commit Two",
  ]);
  for (let round = 0; round < 3; round++) {
    assert.deepEqual(await git("switch main", "switch topic"), ["git_branch_switch main", "git_branch_switch topic"]);
  }
  assert.deepEqual(await git(), []);
});

Deno.test("a rebase counts once, a reset says so, and what leaves HEAD in place is nothing", async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "a.txt": "a" });
  scratch.repository(".");
  const git = await sense(scratch, ".");
  await git("branch topic", commit("Main"), "switch topic", commit("One"), commit("Two"));
  assert.deepEqual(await git("rebase main"), ["git_commit Two"]);
  assert.deepEqual(await git("reset --hard HEAD~1"), ["git_commit reset: moving to HEAD~1"]);
  scratch.write({ "a.txt": "changed" });
  assert.deepEqual(await git("stash", "stash pop", "switch topic", "branch -m renamed", "gc"), []);
});

Deno.test("a worktree's commits are its own", async () => {
  using scratch = new ScratchFolder();
  scratch.repository("api");
  scratch.git("api", "worktree", "add", "../feature");
  const [main, feature] = [await sense(scratch, "api"), await sense(scratch, "feature")];
  assert.deepEqual(await feature(commit("There")), ["git_commit There"]);
  assert.deepEqual(await main(), []);
});
