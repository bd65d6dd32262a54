import assert from "node:assert/strict";
import { cpSync, existsSync, globSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { selfCommand } from "../../shared/self_command.ts";
import { ScratchFolder } from "../support/scratch_folder.ts";
import { ServiceHome } from "../support/service_home.ts";
import { ROOT, smoke, succeed, which } from "./support/programs.ts";

Deno.test("the package depends on nothing but DuckDB's native part and Deno, at the versions that are tested", () => {
  assert.deepEqual(manifest.dependencies, { "@duckdb/node-bindings": manifest.devDependencies["@duckdb/node-api"] });
  assert.deepEqual(new Set(Object.values(manifest.optionalDependencies)), new Set([Deno.version.deno]));
});

Deno.test("the npm package, on a machine with only Node", async (t) => {
  using scratch = new ScratchFolder();
  Deno.chmodSync(scratch.root, 0o755);
  for (const file of (await succeed(["git", "ls-files", "--cached", "--others", "--exclude-standard"])).split("\n")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), scratch.path(`source/${file}`));
  }
  scratch.repository("source");
  mkdirSync(scratch.path("node"));
  for (const name of ["node", "npm"]) Deno.symlinkSync(which(name), scratch.path(`node/${name}`));
  const env = { PATH: `${scratch.path("node")}:/usr/bin:/bin` };
  const npm = (args: string[], cwd = scratch.root) => succeed([scratch.path("node/npm"), ...args], { cwd, env });

  await npm(["pack", "--pack-destination", scratch.root], scratch.path("source"));
  const tarball = scratch.path(`tma1-${manifest.version}.tgz`);

  for (const [name, source] of Object.entries({ tarball, git: `git+file://${scratch.path("source")}` })) {
    await t.step(`installs globally from the ${name} source, and passes the smoke script`, async () => {
      await npm(["install", "--global", "--prefix", scratch.path(name), source]);
      assert.ok(!existsSync(scratch.path(`${name}/lib/node_modules/tma1/node_modules/esbuild`)));
      await smoke(scratch.path(`${name}/bin/tma1`));
    });
  }

  await t.step("the launcher becomes the server, and what is wired survives an upgrade", async () => {
    await using home = new ServiceHome();
    home.command = [scratch.path("tarball/bin/tma1-server")];
    await home.start();
    assert.equal(home.serverPid, home.process!.pid);
    await home.succeed("install");
    await npm(["install", "--global", "--prefix", scratch.path("tarball"), tarball]);
    home.command = selfCommand(home);
    assert.match(await home.succeed("install"), /already wired/);
  });

  await t.step("what npx sets up survives a cleared cache, and goes with the last uninstall", async () => {
    await using home = new ServiceHome();
    // A cache of its own to clear, which shares only the downloads.
    const cache = home.path("npm-cache");
    mkdirSync(cache);
    Deno.symlinkSync(join((await npm(["config", "get", "cache"])).trim(), "_cacache"), join(cache, "_cacache"));
    await npm(["exec", "--yes", `--cache=${cache}`, `--package=${tarball}`, "--", "true"]);
    home.command = globSync(`${cache}/_npx/*/node_modules/.bin/tma1`);
    await home.succeed("install");
    Deno.removeSync(cache, { recursive: true });

    home.command = selfCommand(home);
    await home.succeed("service", "install");
    await home.succeed("doctor");
    await home.succeed("service", "uninstall");
    await home.succeed("uninstall", "--adapter", "all");
    assert.deepEqual(readdirSync(dirname(home.command[0])), []);
  });
});
