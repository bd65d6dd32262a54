import assert from "node:assert/strict";
import { filledServer } from "../faults/support/filled.ts";
import { killRepeatedly } from "../faults/support/kill.ts";
import { times } from "../faults/support/scale.ts";
import { Tma1 } from "../support/server.ts";
import { snapshot } from "../support/tally.ts";
import { startDataFusion } from "./support/datafusion.ts";

Deno.test("kill -9 at random moments of tma1 migrate leaves a copy that the next run makes whole", async () => {
  await using dataFusion = await startDataFusion();
  await using source = await filledServer(200_000);
  const contents = async (tma1: Tma1) => [
    await snapshot(tma1),
    await tma1.query("SELECT count(*) AS spans FROM opentelemetry_traces"),
    await tma1.query("SELECT count(*) AS logs FROM opentelemetry_logs"),
  ];
  const whole = await contents(source);
  await source.stop();

  let copies = 0;
  await killRepeatedly(times(2, 20), () => {
    const env = dataFusion.env(`copy_${copies++}`);
    const reader = new Tma1(env);
    return {
      begin: () => source.spawn(["migrate", "--to", "greptimedb"], { env, stdout: "null" }),
      async check() {
        await reader.start();
        assert.deepEqual(await contents(reader), whole);
      },
      [Symbol.asyncDispose]: () => reader[Symbol.asyncDispose](),
    };
  });
});
