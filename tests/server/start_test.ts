import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort, Tma1 } from "../support/server.ts";

Deno.test("serve reports its health and status, and stops cleanly", async () => {
  await using tma1 = await Tma1.start();
  await tma1.settled();
  assert.deepEqual(await (await fetch(`${tma1.url}/health`)).json(), { status: "ok" });
  const { status, dashboard, storage, pending } = await tma1.status();
  assert.deepEqual(
    { status, dashboard, storage, pending },
    { status: "ok", dashboard: `http://localhost:${tma1.port}`, storage: "embedded", pending: 0 },
  );
  const missing = await fetch(`${tma1.url}/api/nothing`);
  assert.deepEqual([missing.status, await missing.json()], [404, { error: "There is no route GET /api/nothing." }]);
  assert.equal((await tma1.stop()).code, 0);
});

Deno.test("serve closes the data folder to other users, and restores the hook script", async () => {
  await using tma1 = new Tma1();
  const script = tma1.write(".tma1/hooks/tma1-hook.sh", "outdated");
  Deno.chmodSync(tma1.dataDir, 0o755);
  await tma1.start();
  for (const folder of [tma1.dataDir, join(tma1.dataDir, "data")]) assert.equal(Deno.statSync(folder).mode & 0o077, 0);
  assert.match(Deno.readTextFileSync(script), new RegExp(`^#!.*bash[^]*${tma1.port}`));
  assert.ok(Deno.statSync(script).mode & 0o100);
});

Deno.test("serve says what to do about a busy port or a second server on the same data", async () => {
  await using first = await Tma1.start();
  const sameData = await first.run(["serve"], { env: { TMA1_PORT: String(freePort()) } });
  assert.equal(sameData.code, 1);
  assert.match(sameData.stderr, new RegExp(`Another tma1 server \\(process ${first.process.pid}, .* TMA1_DATA_DIR`));

  const samePort = await first.run([], { env: { TMA1_DATA_DIR: join(first.home, "other") } });
  assert.equal(samePort.code, 1);
  assert.match(samePort.stderr, new RegExp(`Port ${first.port} is in use.*TMA1_PORT`));
  assert.equal((await first.status()).status, "ok");
});

Deno.test("serve names a bad setting, and needs a token to listen beyond loopback", async () => {
  await using tma1 = new Tma1();
  const refusal = async (env) => {
    const { code, stderr } = await tma1.run(["serve"], { env });
    assert.equal(code, 1);
    return stderr;
  };
  assert.match(
    await refusal({ TMA1_PORT: "http" }),
    /TMA1_PORT must be a whole number from 1 to 65535, but it is "http"/,
  );
  assert.match(await refusal({ TMA1_HOST: "0.0.0.0" }), /TMA1_TOKEN must be set/);
  tma1.write(".tma1/settings.json", '\ufeff{\r\n"log_level": "loud"\r\n}');
  assert.match(await refusal({}), /"log_level" in .*settings\.json must be one of debug, info, warn, error/);
});
