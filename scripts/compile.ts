// `deno task compile [target…]` makes dist/release/<target>/tma1 from the bundle, and an archive of it with a checksum.
// With no target it builds for this machine.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { copyBundle } from "../cli/copy_package.ts";
import manifest from "../package.json" with { type: "json" };
import { PACKAGE_ROOT } from "../shared/installation.ts";
import { releaseArchive } from "./release_archive.ts";
import { runProgram } from "./run_program.ts";

const TARGETS: Record<string, { triple: string; os: string; arch: string }> = {
  "linux-amd64": { triple: "x86_64-unknown-linux-gnu", os: "linux", arch: "x64" },
  "linux-arm64": { triple: "aarch64-unknown-linux-gnu", os: "linux", arch: "arm64" },
  "darwin-amd64": { triple: "x86_64-apple-darwin", os: "darwin", arch: "x64" },
  "darwin-arm64": { triple: "aarch64-apple-darwin", os: "darwin", arch: "arm64" },
  "windows-amd64": { triple: "x86_64-pc-windows-msvc", os: "win32", arch: "x64" },
};

const release = fileURLToPath(new URL("dist/release", PACKAGE_ROOT));
const names = Object.keys(TARGETS);
const wanted = Deno.args.length > 0 ? Deno.args : names.filter((name) => TARGETS[name]?.triple === Deno.build.target);
if (wanted.length === 0 || wanted.some((name) => !names.includes(name))) {
  console.error(`Name the targets to build. There are: ${names.join(", ")}.`);
  Deno.exit(1);
}
for (const name of wanted) await compile(name);

async function compile(name: string): Promise<void> {
  const { triple, os, arch } = TARGETS[name]!;
  // Deno embeds every package that it finds, so it is shown a folder with only this platform's DuckDB.
  const stage = Deno.makeTempDirSync({ prefix: "tma1-compile-" });
  const deno = (...args: string[]): Promise<void> => runProgram([Deno.execPath(), ...args], stage);
  const folder = join(release, name);
  try {
    copyBundle(stage);
    const { type, dependencies } = manifest;
    Deno.writeTextFileSync(join(stage, "package.json"), JSON.stringify({ type, dependencies }));
    // The lock file holds DuckDB's checksums.
    Deno.copyFileSync(new URL("deno.lock", PACKAGE_ROOT), join(stage, "deno.lock"));
    await deno("install", "--quiet", `--os=${os}`, `--arch=${arch}`, "--node-modules-linker=hoisted");
    rmSync(join(stage, `node_modules/@duckdb/node-bindings-${os}-${arch}-musl`), { recursive: true, force: true });

    rmSync(folder, { recursive: true, force: true });
    await deno(
      ...["compile", "-A", "--no-check", "--node-modules-dir=manual", `--target=${triple}`],
      // DuckDB's shared library must be a real file to be loaded.
      "--self-extracting",
      ...["--include=dist", `--output=${join(folder, "tma1")}`, "dist/app/main.js"],
    );
  } finally {
    rmSync(stage, { recursive: true });
  }
  console.log(await releaseArchive(folder, join(release, `tma1-server-${name}.tar.gz`)));
}
