import assert from "node:assert/strict";
import { sql } from "../sql.ts";
import { Table } from "../table.ts";
import { DuckDbEngine } from "./engine.ts";

const things = new Table("things", ["id"], { ts: "time", id: "text" });
const ids = (from: number, length: number) => Array.from({ length }, (_, index) => `id-${from + index}`);

Deno.test("perhapsHeld keeps every stored value and drops the others", async (t) => {
  const folder = await Deno.makeTempDir();
  const engine = await DuckDbEngine.open(folder);
  await engine.createTables([things]);
  const add = (added: string[]) => engine.write((writer) => writer.append(things, added.map((id) => ({ ts: 1, id }))));
  const held = (asked: string[]) => engine.write((writer) => writer.perhapsHeld(things, "id", asked));

  await t.step("stored before the first look-up, and after it", async () => {
    await add(ids(0, 3000));
    assert.deepEqual(await held(ids(2900, 300)), ids(2900, 100));
    await add(ids(3000, 100));
    assert.deepEqual(await held(ids(2900, 300)), ids(2900, 200));
  });

  await t.step("once the table has outgrown its filter", async () => {
    await add(ids(3100, 200_000));
    assert.deepEqual(await held(ids(203_000, 300)), ids(203_000, 100));
  });

  await t.step("when a failed write brings rows back", async () => {
    await engine.purge();
    await assert.rejects(
      engine.write(async (writer) => {
        await writer.remove(things, sql`TRUE`);
        assert.deepEqual(await writer.perhapsHeld(things, "id", ids(0, 100)), []);
        throw new Error("failed");
      }),
      /failed/,
    );
    assert.deepEqual(await held(ids(0, 100)), ids(0, 100));
  });

  await engine.close();
  await Deno.remove(folder, { recursive: true });
});
