import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { digest } from "../../shared/digest.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CACHE = join(tmpdir(), "tma1-bench");
const VERSIONS_KEPT = 3;

/** A folder that outlasts the run. `make` fills it unless an earlier run made this `version` of it. */
export async function cachedFolder(name: string, version: string, make: (folder: string) => unknown): Promise<string> {
  const versions = join(CACHE, name);
  mkdirSync(versions, { recursive: true, mode: 0o700 });
  using lock = await Deno.open(`${versions}.lock`, { create: true, write: true });
  await lock.lock(true);
  const folder = join(Deno.realPathSync(versions), version);
  if (existsSync(folder)) return folder;

  const draft = join(versions, "draft");
  rmSync(draft, { recursive: true, force: true });
  const newestFirst = readdirSync(versions).map((entry) => join(versions, entry))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of newestFirst.slice(VERSIONS_KEPT - 1)) rmSync(old, { recursive: true });
  mkdirSync(draft);
  await make(draft);
  renameSync(draft, folder);
  return folder;
}

/** Changes with any of the project's files that match. */
export function versionOfCode(patterns: string[], exclude: string[] = []): string {
  const paths = globSync(patterns, { cwd: ROOT, exclude: ["**/*_test.ts", ...exclude] }).sort();
  return digest(paths.map((path) => readFileSync(join(ROOT, path), "utf8")).join());
}
