import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { eventually, Tma1 } from "../support/server.ts";
import { ShopSession } from "../support/shop_session.ts";
import { Agent } from "./support/agent.ts";

const DAY_SECONDS = 86_400;

Deno.test("recording, sensors and advice go on through jumps of the clock", async () => {
  const [library] = globSync("/usr/lib/*/faketime/libfaketimeMT.so.1");
  assert.ok(library, "This test needs Debian's package faketime.");
  const tma1 = new Tma1({ LD_PRELOAD: library, FAKETIME_NO_CACHE: "1", FAKETIME_DONT_FAKE_MONOTONIC: "1" });
  const setClock = (seconds: number) => {
    // In one step, as the server reads the file all the time.
    Deno.renameSync(tma1.write("clock.new", `${seconds < 0 ? "" : "+"}${seconds}\n`), `${tma1.home}/clock`);
  };
  tma1.env.FAKETIME_TIMESTAMP_FILE = `${tma1.home}/clock`;
  setClock(0);
  await using session = new ShopSession(tma1, { "package.json": "{}" });
  await tma1.start();
  const agent = new Agent(tma1);

  for (const [round, seconds] of [0, -3600, 400 * DAY_SECONDS, 0, -400 * DAY_SECONDS, 0].entries()) {
    setClock(seconds);
    const now = Date.now() + seconds * 1000;
    await agent.step(new Date(now));
    assert.equal(await tma1.count("tma1_llm_calls"), agent.calls);

    await session.hook("UserPromptSubmit", { prompt: `Round ${round}` });
    const [{ at }] = await tma1.query(`SELECT epoch_ms(ts) AS at FROM tma1_activity WHERE message = 'Round ${round}'`);
    assert.ok(Math.abs(at - now) < 600_000, "the server's clock did not jump");
    let writes = 0;
    await eventually(
      async () => {
        if (writes++ % 20 === 0) session.write({ [`round_${round}_${writes}.ts`]: "x" });
        return await tma1.count(`tma1_external_changes WHERE file_path LIKE '%round\\_${round}%' ESCAPE '\\'`) > 0;
      },
      `a change to be seen in round ${round}`,
      20_000,
    );

    // An agent that is told once that it may not stop is not told again.
    await session.tool("Edit", { file_path: `${session.root}/a.ts`, new_string: String(round) });
    await session.tool("Bash", { command: "npm run build" }, {
      error: `Exit code 2\na.ts(1,1): error TS100${round}: no`,
    });
    await session.hook("Stop");
    assert.equal(await session.hook("Stop"), "");
  }
  await tma1.restart();
  assert.equal(await tma1.count("tma1_llm_calls"), agent.calls);
  assert.doesNotMatch(tma1.output, /"level":"(warn|error)"/);
});
