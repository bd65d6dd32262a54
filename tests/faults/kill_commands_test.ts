/** kill -9 during `tma1 import` and a change of format. `tests/greptimedb` has the same for `tma1 migrate`. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDbEngine } from "../../store/duckdb/engine.ts";
import { FORMAT_VERSION } from "../../store/migrations.ts";
import { raw } from "../../store/sql.ts";
import { Tma1 } from "../support/server.ts";
import { contents } from "./support/contents.ts";
import { filledServer } from "./support/filled.ts";
import { killRepeatedly } from "./support/kill.ts";
import { times } from "./support/scale.ts";

const UPGRADE = fileURLToPath(new URL("support/upgrade_store.ts", import.meta.url));

Deno.test("kill -9 at random moments", async (t) => {
  await using source = await filledServer(4e6);
  const whole = await contents(source);
  const archive = join(source.home, "archive");
  assert.equal((await source.run(["export", archive])).code, 0);
  await source.stop();

  await t.step(
    "of an import leaves a store that the next import makes whole",
    () =>
      killRepeatedly(times(3, 40), () => {
        const tma1 = new Tma1();
        return {
          begin: () => tma1.spawn(["import", archive], { stdout: "null" }),
          async check() {
            await tma1.start();
            assert.deepEqual(await contents(tma1), whole);
          },
          [Symbol.asyncDispose]: () => tma1[Symbol.asyncDispose](),
        };
      }),
  );

  let undisturbed: unknown;
  await t.step("of a change of format leaves each step done once", () =>
    killRepeatedly(times(3, 30), () => {
      const tma1 = new Tma1();
      const folder = join(tma1.dataDir, "data");
      cpSync(join(source.dataDir, "data"), folder, { recursive: true });
      tma1.command = [Deno.execPath(), "run", "-A", UPGRADE];
      return {
        async begin() {
          const process = tma1.spawn([folder]);
          for await (const _begun of process.stdout) break;
          return process;
        },
        async check() {
          const engine = await DuckDbEngine.open(folder);
          const tables = ["sessions", "message_blocks", "counted_calls", "otlp_spans"]
            .map((name) => `(SELECT CAST(sum(hash(t)) AS TEXT) FROM tma1_${name} t) AS ${name}`);
          const [upgraded] = await engine.query(raw(`SELECT count(*) AS steps, ${tables.join()} FROM tma1_schema_version
            WHERE version > ${FORMAT_VERSION}`));
          await engine.close();
          assert.deepEqual(upgraded, undisturbed ??= { ...upgraded, steps: 2 });
        },
        [Symbol.asyncDispose]: () => tma1[Symbol.asyncDispose](),
      };
    }));
});
