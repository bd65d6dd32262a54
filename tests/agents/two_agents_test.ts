import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/server.ts";
import { claudeCode } from "./support/claude_code.ts";
import { codex } from "./support/codex.ts";
import { Workstation } from "./support/workstation.ts";

const CHANGES = "SELECT file_path, attribution, agent_source FROM tma1_external_changes ORDER BY ts";

Deno.test("two agents in one repository hear of each other's edits, and no edit is called the human's", async () => {
  await using station = await Workstation.with(claudeCode, codex);
  const cart = station.write("shop/cart.js", "const tax = 0;\nconst coupon = 0;\n");
  const [claudeHasRead, codexHasPatched, claudeHasEdited] = [0, 1, 2].map(() => Promise.withResolvers<void>());
  const sensed = (count: number) =>
    eventually(async () => (await station.query(CHANGES)).length >= count, `${count} changes`);
  const readCart = { tool: "Read", input: { file_path: cart } };

  const turns = await Promise.all([
    station.turn(claudeCode, [
      readCart,
      async () => {
        claudeHasRead.resolve();
        await codexHasPatched.promise;
        return { shell: "ls" };
      },
      readCart,
      { tool: "Edit", input: { file_path: cart, old_string: "coupon = 0", new_string: "coupon = 5" } },
      async () => {
        await sensed(3);
        claudeHasEdited.resolve();
        return { say: "The coupon is set." };
      },
    ]).finally(() => [claudeHasRead, claudeHasEdited].forEach(({ resolve }) => resolve())),
    station.turn(codex, [
      () => claudeHasRead.promise.then(() => ({ shell: "cat cart.js" })),
      {
        tool: "apply_patch",
        input: "*** Begin Patch\n*** Update File: cart.js\n@@\n-const tax = 0;\n+const tax = 7;\n*** End Patch",
      },
      { shell: "sleep 1; node -e 'fs.writeFileSync(`rates` + `.txt`, `7`)'" },
      async () => {
        await sensed(2);
        await sleep(20);
        codexHasPatched.resolve();
        await claudeHasEdited.promise;
        return { shell: "ls" };
      },
    ]).finally(codexHasPatched.resolve),
  ]);

  const warnings = turns.map(({ requests }) =>
    requests.map((request) =>
      request.match(/peer_edit_conflict — Another agent \(\w+, session \w+\) changed cart\.js/g)?.length ?? 0
    )
  );
  assert.deepEqual(warnings, [[0, 0, 1, 1, 1], [0, 0, 0, 0, 1]]);
  assert.match(turns[0].requests[2], /Another agent \(codex,/);
  assert.match(turns[1].requests[4], /Another agent \(claude_code,/);
  for (const { requests } of turns) {
    assert.doesNotMatch(requests.at(-1)!, /external_human_changes|human_modified|stale_file_view/);
  }

  assert.equal(readFileSync(cart, "utf8"), "const tax = 7;\nconst coupon = 5;\n");
  assert.deepEqual((await station.query(CHANGES)).map(Object.values), [
    [cart, "agent", "codex"],
    [`${station.project}/rates.txt`, "agent", "codex"],
    [cart, "agent", "claude_code"],
  ]);
});
