import assert from "node:assert/strict";
import { claudeCode } from "./support/claude_code.ts";
import { codex } from "./support/codex.ts";
import { copilotCli } from "./support/copilot_cli.ts";
import type { Turn } from "./support/run_turn.ts";
import { Workstation } from "./support/workstation.ts";

const TEST = { shell: "npm test" };
const WARNING = "has failed 3 times";
/** Its output is not in its text, so a request that holds `ran-42` proves that it ran. */
const PROBE = { shell: "echo ran-$((6 * 7))" };

function count(text: string, part: string) {
  return text.split(part).length - 1;
}

function assertUndisturbed({ requests, stdout, stderr }: Turn) {
  assert.equal(requests.length, 2);
  assert.match(requests[1], /ran-42/);
  assert.doesNotMatch(requests[1], /tma1-context|tma1-hook/);
  assert.doesNotMatch(stdout + stderr, /hook[^\n]{0,40}(fail|error|denied)|"outcome":"(?!success)|ECONNREFUSED/i);
}

for (const agent of [claudeCode, codex, copilotCli]) {
  Deno.test(`${agent.adapter}: a new session is told where the last one left off`, async () => {
    await using station = await Workstation.with(agent);
    await station.install([agent], "--project", station.project);
    const first = await station.turn(agent, [PROBE, { say: "The coupon rounding is next." }], {
      prompt: "Tidy the café cart",
    });
    assert.match(first.requests[0], /tma1 watches the coding sessions/);
    await station.assertCounted(agent, first);

    const second = await station.turn(agent, [{ say: "Noted." }]);
    assert.match(second.requests[0], /<tma1-context>\\n[^"]*?(\\"[^"]*?)*?Tidy the café cart/);
    await station.assertCounted(agent, first, second);
  });

  Deno.test(`${agent.adapter}: a third failure is told mid-turn, and blocks Stop exactly once`, async () => {
    await using station = await Workstation.with(agent);
    const turn = await station.turn(agent, [TEST, TEST, TEST, { say: "Finished." }, PROBE, {
      say: "I cannot fix it.",
    }]);
    // Claude Code gives the model a block's reason twice.
    const blocked = agent === claudeCode ? 3 : 2;
    assert.deepEqual(turn.requests.map((request) => count(request, WARNING)), [0, 0, 0, 1, blocked, blocked]);
    assert.match(turn.requests[3], /3 times in a row: Error: the cart total is off by 7\./);
    await station.assertCounted(agent, turn);
  });

  Deno.test(`${agent.adapter}: once the command passes, Stop is not blocked`, async () => {
    await using station = await Workstation.with(agent);
    const turn = await station.turn(agent, [TEST, TEST, TEST, { shell: "touch fixed" }, TEST, { say: "Fixed." }]);
    assert.deepEqual(turn.requests.map((request) => count(request, WARNING)), [0, 0, 0, 1, 1, 1]);
  });

  Deno.test(`${agent.adapter}: nothing breaks with tma1 frozen, stopped or deleted, and no call is lost`, async () => {
    await using station = await Workstation.with(agent);
    const turns: Turn[] = [];
    const work = async () => turns.push(await station.turn(agent, [PROBE, { say: "Done." }]));

    station.process!.kill("SIGSTOP");
    await work();
    await station.stop("SIGKILL");
    await work();
    Deno.removeSync(station.dataDir, { recursive: true });
    await work();
    turns.forEach(assertUndisturbed);

    await station.start();
    await station.assertCounted(agent, ...turns);
  });
}
