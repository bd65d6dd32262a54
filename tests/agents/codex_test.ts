import assert from "node:assert/strict";
import { codex, TRUST_HOOKS } from "./support/codex.ts";
import { Workstation } from "./support/workstation.ts";

const TEST = { shell: "npm test" };

Deno.test("Codex runs no hook until the user trusts it, and is counted all the same", async () => {
  await using station = await Workstation.with(codex);
  const turn = await station.turn(codex, [TEST, TEST, TEST], {
    args: (usual) => usual.filter((arg) => arg !== TRUST_HOOKS),
  });
  assert.equal(turn.requests.length, 4);
  assert.doesNotMatch(turn.requests[3], /tma1-context/);
  await station.assertCounted(codex, turn);
  assert.notDeepEqual(
    await station.query("SELECT 1 FROM opentelemetry_logs WHERE scope_name LIKE 'codex%' LIMIT 1"),
    [],
  );
});

Deno.test("in code mode, Codex's default, a third failure is told and blocks Stop once", async () => {
  await using station = await Workstation.with(codex);
  const test = {
    tool: "exec",
    input: 'text(await tools.exec_command({ cmd: "npm test", login: false, yield_time_ms: 30000 }))',
  };
  const turn = await station.turn(codex, [test, test, test], {
    args: (usual) => usual.map((arg) => arg.replace("gpt-5.5", "gpt-6.3-astra")),
  });
  assert.deepEqual(turn.requests.map((request) => request.split("has failed 3 times").length - 1), [0, 0, 0, 1, 2]);
  await station.assertCounted(codex, turn);
});
