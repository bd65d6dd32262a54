import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, succeed } from "./support/programs.ts";

// Deno stands in for the runtime that `deno compile` would download. That shows what is embedded, but the file that
// comes of it does not run as tma1. The release workflow runs the real one.
Deno.test("compile embeds the bundle, the dashboard and only this platform's DuckDB", async () => {
  const release = join(ROOT, "dist", "release");
  try {
    await succeed([Deno.execPath(), "run", "-A", "scripts/compile.ts"], { env: { DENORT_BIN: Deno.execPath() } });
    const arch = Deno.build.arch === "x86_64" ? { go: "amd64", npm: "x64" } : { go: "arm64", npm: "arm64" };
    const archive = `tma1-server-linux-${arch.go}.tar.gz`;
    await succeed(["sha256sum", "--check", `${archive}.sha256sum`], { cwd: release });
    assert.equal(await succeed(["tar", "-tzf", archive], { cwd: release }), "tma1\n");

    const executable = readFileSync(join(release, `linux-${arch.go}`, "tma1"), "latin1");
    const names = [...executable.matchAll(/"n":"([^"]+)"/g)].map(([, name]) => name);
    for (const name of ["main.js", "recorder.js", "transcripts.js", "index.html", "duckdb.node", "libduckdb.so"]) {
      assert.equal(names.filter((embedded) => embedded === name).length, 1, name);
    }
    assert.deepEqual(names.filter((name) => name.startsWith("node-bindings-")), [`node-bindings-linux-${arch.npm}`]);
    assert.match(executable, /"self_extracting":"\w+"/);
  } finally {
    rmSync(release, { recursive: true, force: true });
  }
});
