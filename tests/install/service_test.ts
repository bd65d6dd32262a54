import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { serviceLogPath } from "../../cli/service/describe.ts";
import { selfCommand } from "../../shared/self_command.ts";
import { ServiceHome } from "../support/service_home.ts";

const UNIT = ".config/systemd/user/tma1-server.service";
const linuxOnly = { ignore: Deno.build.os !== "linux" };

Deno.test("without a service manager, install says so and runs a background process", async () => {
  await using home = new ServiceHome();
  assert.match(await home.refuse("service", "start"), /not installed/);
  assert.match(await home.succeed("service", "install"), /No service manager[^]*running at http/);
  assert.equal((await home.status()).status, "ok");
  assert.match(await home.succeed("service", "status"), new RegExp(`process ${home.serverPid}\\b`));

  const first = home.serverPid;
  await home.succeed("service", "start");
  assert.equal(home.serverPid, first);
  await home.succeed("service", "stop");
  assert.deepEqual([home.serverPid, (await home.run(["service", "status"])).code], [undefined, 1]);
  await home.succeed("service", "start");
  assert.match(Deno.readTextFileSync(serviceLogPath(home.env, home)), /is at http[^]*is at http/);

  await home.succeed("service", "uninstall");
  assert.equal(home.serverPid, undefined);
  assert.deepEqual(["data", "bin", "service.json"].filter((name) => existsSync(home.path(`.tma1/${name}`))), ["data"]);
});

Deno.test("the systemd unit carries the user's settings, and keeps them through an upgrade", linuxOnly, async () => {
  await using home = new ServiceHome({ systemd: true });
  const env = { CODEX_HOME: home.path("codex home"), TMA1_TOKEN: "made-up-token", TMA1_DISABLE_INJECTION: "1" };
  assert.equal((await home.run(["service", "install"], { env })).code, 0);
  assert.match(home.read("systemctl.calls"), /daemon-reload\n--user enable tma1-server.service\n--user start /);
  const unit = home.read(UNIT);
  assert.ok(unit.includes(`"CODEX_HOME=${env.CODEX_HOME}"`) && unit.includes(`"TMA1_PORT=${home.port}"`));
  assert.doesNotMatch(unit, /made-up-token/);
  const saved = { port: String(home.port), token: "made-up-token", disable_injection: "1" };
  assert.deepEqual(home.json(".tma1/settings.json"), saved);
  assert.equal(statSync(home.path(".tma1/settings.json")).mode & 0o777, 0o600);

  const first = home.serverPid;
  delete home.env.TMA1_PORT;
  await home.succeed("service", "install");
  assert.ok(home.serverPid && home.serverPid !== first);
  assert.equal(home.read(UNIT), unit);

  await home.succeed("service", "uninstall");
  assert.match(home.read("systemctl.calls"), /stop tma1-server.service\n--user disable tma1-server.service\n/);
  assert.deepEqual([home.serverPid, existsSync(home.path(".config"))], [undefined, false]);
});

Deno.test("the launcher stays until neither the service nor an agent needs it", async () => {
  await using home = new ServiceHome();
  const [launcher] = selfCommand(home);
  await home.succeed("install");
  await home.succeed("service", "install");
  await home.succeed("uninstall", "--adapter", "all");
  assert.ok(existsSync(launcher));
  const purge = await home.run(["uninstall", "--adapter", "all", "--purge-data"]);
  assert.match(purge.stderr, /tma1 service uninstall/);
  await home.succeed("service", "uninstall");
  assert.ok(!existsSync(launcher));
});

Deno.test("a server that cannot start is reported with its reason", async () => {
  await using home = new ServiceHome();
  {
    using _taken = Deno.listen({ hostname: "127.0.0.1", port: home.port });
    assert.match((await home.run(["service", "install"])).stderr, new RegExp(`Port ${home.port} is in use`));
  }
  home.write(".tma1/data/tma1.duckdb", "not a database".repeat(1000));
  const { code, stderr } = await home.run(["service", "install"]);
  assert.equal(code, 1);
  assert.match(stderr, /did not start: The store .* is damaged[^]*tma1-server\.log/);
});

Deno.test("a server that was started by hand is left alone", linuxOnly, async () => {
  await using home = new ServiceHome({ systemd: true });
  await home.start();
  assert.match((await home.run(["service", "install"])).stderr, new RegExp(`process ${home.process!.pid}\\b`));
  assert.deepEqual([(await home.status()).status, existsSync(home.path(UNIT))], ["ok", false]);
});
