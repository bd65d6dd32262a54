import assert from "node:assert/strict";
import { ScratchFolder } from "../tests/support/scratch_folder.ts";
import { DuckDbEngine } from "./duckdb/engine.ts";
import { migrate } from "./migrations.ts";

Deno.test("migrate runs each missing step once, none on a new store, and refuses a newer store", async () => {
  using folder = new ScratchFolder();
  const ran = [];
  const steps = ["one", "two", "three", "four"].map((description) => ({
    description,
    upgrade: () => Promise.resolve(void ran.push(description)),
  }));
  const openAt = async (version) => {
    const engine = await DuckDbEngine.open(folder.root);
    await migrate(engine, steps.slice(0, version)).finally(() => engine.close());
  };

  await openAt(2);
  assert.deepEqual(ran, []);
  await openAt(4);
  await openAt(4);
  assert.deepEqual(ran, ["three", "four"]);
  await assert.rejects(openAt(3), /format version 4, and this tma1 knows versions up to 3/);
});
