import assert from "node:assert/strict";
import { join } from "node:path";
import { stagingIn, storeDir } from "../../shared/data_dir.ts";
import { loadSettings } from "../../shared/settings.ts";
import { sql } from "../sql.ts";
import { Store } from "../store.ts";
import { exportArchive, importArchive } from "./archive.ts";

Deno.test("a long run of the longest messages is exported, imported and purged", async () => {
  const home = Deno.makeTempDirSync();
  const open = (name: string) => Store.open(loadSettings({ HOME: home, TMA1_DATA_DIR: join(home, name) }));
  const [source, target] = [await open("source"), await open("target")];
  const block = {
    kind: "message",
    agentSource: "codex",
    sessionId: "s",
    messageType: "user",
    author: "person",
  } as const;
  for (let first = 0; first < 4200; first += 200) {
    const events = Array.from({ length: 200 }, (_, at) => first + at)
      .map((n) => ({ ...block, ts: n, messageId: String(n), position: n, content: `${n} words `.repeat(3000) }));
    await source.write({ events });
  }

  const folder = stagingIn(storeDir(join(home, "source")));
  const limit = () => source.query(sql`SELECT current_setting('memory_limit')`);
  const before = await limit();
  await exportArchive(source, folder);
  assert.deepEqual(await limit(), before);
  assert.equal((await importArchive(target, folder)).messages, 4200);
  await target.engine.purge!();
  const contents = sql`SELECT count(*), bit_xor(hash(content)) % 1000003 FROM tma1_message_blocks`;
  assert.deepEqual(await target.query(contents), await source.query(contents));
  await Promise.all([source.close(), target.close()]);
  Deno.removeSync(home, { recursive: true });
});
