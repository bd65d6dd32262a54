/** The GreptimeDB that tma1 runs: a release on a loopback server, whose program is a stand-in. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Supervisor } from "../../store/greptimedb/managed/supervisor.ts";
import { eventually, freePort, Tma1 } from "../support/server.ts";
import { PostgreSql } from "./support/postgresql.ts";
import { greptimeScript, serveRelease } from "./support/release.ts";

const STAND_IN = fileURLToPath(new URL("./support/greptime_stand_in.ts", import.meta.url));
const RUN_STAND_IN = `exec '${Deno.execPath()}' run -A '${STAND_IN}' "$@"`;

function machine(mirror: string, env: Record<string, string> = {}) {
  const ports = ["HTTP", "GRPC", "MYSQL", "POSTGRES"].map((name) => [`TMA1_GREPTIMEDB_${name}_PORT`, `${freePort()}`]);
  // The PATH has no greptime on it, whatever this machine has installed.
  const own = { TMA1_STORAGE: "greptimedb", TMA1_GREPTIMEDB_MIRROR: mirror, PATH: "/usr/bin:/bin" };
  return new Tma1({ ...own, ...Object.fromEntries(ports), ...env });
}

function notes(tma1: Tma1) {
  const text = readFileSync(join(tma1.dataDir, "data/greptimedb/stand_in.jsonl"), "utf8");
  return text.trim().split("\n").map((line) => JSON.parse(line));
}

async function refusal(tma1: Tma1) {
  const { code, stderr } = await tma1.run(["serve"]);
  assert.equal(code, 1);
  assert.ok(!existsSync(join(tma1.dataDir, "data/tma1.duckdb")), "it fell back to the embedded engine");
  return stderr;
}

Deno.test("a managed GreptimeDB", async (t) => {
  await using postgresql = await PostgreSql.start();
  await postgresql.createDatabase("public");
  await using release = serveRelease(greptimeScript(RUN_STAND_IN));
  await using tma1 = machine(release.url, { POSTGRESQL_PORT: `${postgresql.port}` });
  const [config, users] = ["standalone.toml", "greptimedb_users"].map((name) => join(tma1.dataDir, "config", name));
  const running = () => notes(tma1).findLast((note) => note.started);

  await t.step("is downloaded, configured and started on loopback", async () => {
    await tma1.start();
    const { storage, greptimedb } = await tma1.status();
    assert.deepEqual([storage, greptimedb], ["greptimedb", "running"]);
    assert.match(tma1.output, /Downloading GreptimeDB v1\.1\.4: 0 of 1 MB/);
    const { positionals, values } = running();
    assert.deepEqual(positionals, ["standalone", "start"]);
    assert.equal(values["config-file"], config);
    assert.equal(values["user-provider"], `static_user_provider:file:${users}`);
    assert.equal(values["mysql-addr"], `127.0.0.1:${tma1.env.TMA1_GREPTIMEDB_MYSQL_PORT}`);
    for (const line of ["enable_telemetry = false", "enable_cors = false", "sync_write = true"]) {
      assert.ok(readFileSync(config!, "utf8").split("\n").includes(line), line);
    }
    assert.match(readFileSync(users!, "utf8"), /^tma1:rw=(\w{48})\nreader:ro=(?!\1)\w{48}\n$/);
    assert.equal(statSync(users!).mode & 0o077, 0);
  });

  await t.step("is started again when it dies, and what came meanwhile is stored", async () => {
    const first = running().started;
    Deno.kill(first, "SIGKILL");
    await tma1.hook({ session_id: "s", hook_event_name: "Notification", message: "meanwhile" });
    await eventually(() => running().started !== first);
    await tma1.settled();
    assert.deepEqual(await postgresql.query("public", "SELECT message FROM tma1_activity"), [{ message: "meanwhile" }]);
  });

  await t.step("is asked to stop when tma1 stops", async () => {
    assert.equal((await tma1.stop())?.code, 0);
    assert.deepEqual(notes(tma1).at(-1), { stopped: running().started });
  });

  await t.step("keeps the user's edits and its passwords, and is not downloaded again", async () => {
    const [port, passwords] = [freePort(), readFileSync(users!, "utf8")];
    const edited = readFileSync(config!, "utf8").replace(":14001", `:${port}`)
      .replace("[mysql]\nenable = true", "[mysql]\nenable = false").replaceAll("\n", "\r\n");
    Deno.writeTextFileSync(config!, `\ufeff${edited}`);
    delete tma1.env.TMA1_GREPTIMEDB_GRPC_PORT;
    await tma1.start();
    assert.equal(running().values["grpc-bind-addr"], `127.0.0.1:${port}`);
    assert.equal(running().values["mysql-addr"], undefined);
    assert.deepEqual([readFileSync(config!, "utf8"), readFileSync(users!, "utf8")], [`\ufeff${edited}`, passwords]);
    assert.equal(release.asked.length, 2);
  });

  await t.step("is no orphan when tma1 is killed", async () => {
    const { started } = running();
    await tma1.restart("SIGKILL");
    assert.ok(notes(tma1).some((note) => note.stopped === started));
    assert.equal((await tma1.status()).greptimedb, "running");
  });

  await t.step("leaves alone what the Go implementation left", async () => {
    await using heir = machine(release.url, { POSTGRESQL_PORT: `${postgresql.port}` });
    const left = {
      "bin/greptime": greptimeScript("exit 9", "0.17.0"),
      "config/standalone.toml": '[storage]\ndata_home = "data"\n',
      "data/wal/0000000000000001.raftlog": "old",
    };
    for (const [path, text] of Object.entries(left)) heir.write(`.tma1/${path}`, text, { mode: 0o700 });
    await heir.start();
    await heir.stop();
    for (const [path, text] of Object.entries(left)) assert.equal(readFileSync(join(heir.dataDir, path), "utf8"), text);
    assert.match(notes(heir)[0].values["config-file"], /standalone\.tma1\.toml$/);
  });
  await tma1.stop();
});

Deno.test("a start that fails names the cause", async (t) => {
  await using release = serveRelease(greptimeScript("echo 'no room for the log' >&2; exit 3"));
  const { files, asked } = release;

  await t.step("a checksum that does not match", async () => {
    await using tma1 = machine(release.url);
    const good = files.sha256sum;
    files.sha256sum = "0".repeat(64);
    assert.match(await refusal(tma1), /checksum is [\da-f]{64}, but 0{64} was published/);
    assert.deepEqual(readdirSync(join(tma1.dataDir, "bin")), []);
    files.sha256sum = `${String(good).trim().toUpperCase()}\r\n`;
  });

  await t.step("a release that is not there", async () => {
    await using tma1 = machine(release.url.replace("//", "//me:hunter2@"), { TMA1_GREPTIMEDB_VERSION: "9.9.9" });
    const message = await refusal(tma1);
    assert.match(message, /Cannot download GreptimeDB v9\.9\.9 .*HTTP 404/);
    assert.doesNotMatch(message, /hunter2/);
  });

  await t.step("a program that exits, here downloaded through a proxy", async () => {
    const elsewhere = `http://localhost:${freePort()}`;
    await using tma1 = machine(elsewhere, { HTTP_PROXY: release.url });
    assert.match(await refusal(tma1), /GreptimeDB did not start \(exit code 3: no room for the log\)/);
    assert.ok(asked.at(-1)!.startsWith(elsewhere));
  });

  await t.step("a port in use, here with a greptime on PATH", async () => {
    using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    await using tma1 = machine(release.url, { TMA1_GREPTIMEDB_MYSQL_PORT: `${taken.addr.port}` });
    tma1.write("tools/greptime", greptimeScript("exit 4", "1.10.0"), { mode: 0o700 });
    tma1.env.PATH = join(tma1.home, "tools");
    const before = asked.length;
    assert.match(await refusal(tma1), /Port \d+, which GreptimeDB needs, is in use.*TMA1_GREPTIMEDB_MYSQL_PORT/);
    assert.equal(asked.length, before);
  });

  await t.step("a configuration that is not TOML", async () => {
    await using tma1 = machine(release.url);
    tma1.write(".tma1/config/standalone.toml", "[http\n");
    assert.match(await refusal(tma1), /Cannot read .*standalone\.toml/);
  });
});

Deno.test("a server that runs but stops answering is replaced", async () => {
  const home = Deno.makeTempDirSync();
  const starts = () => existsSync(join(home, "starts")) ? readFileSync(join(home, "starts"), "utf8").length : 0;
  let healthyStart = 1;
  const probe = () => starts() === healthyStart ? Promise.resolve() : Promise.reject(new Error("no answer"));
  const pace = { startMs: 60_000, startProbeMs: 5, probeMs: 5, failedProbes: 3, firstBackOffMs: 5, maxBackOffMs: 50 };
  const supervisor = new Supervisor(["sh", "-c", "printf x >> starts; exec sleep 600"], home, probe, pace);
  await supervisor.start();
  healthyStart = 2;
  await eventually(() => starts() === 2);
  await supervisor.stop();
  assert.equal(starts(), 2);
  Deno.removeSync(home, { recursive: true });
});
