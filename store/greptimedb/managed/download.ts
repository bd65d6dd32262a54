import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { extract } from "tar";
import { messageOf, UserError } from "../../../shared/errors.ts";
import { log } from "../../../shared/log.ts";
import { PROGRAM } from "./binary.ts";

const RELEASES = "https://github.com/GreptimeTeam/greptimedb/releases/download";
const STALLED_MS = 60_000;
const REPORT_EVERY_MS = 2000;

/**
 * Puts a release's program in `folder`, if its archive has the checksum that was published with it.
 * `fetch` follows the proxy variables.
 *
 * @throws {UserError} naming the cause. Nothing is left behind.
 */
export async function download(version: string, folder: string, releases = RELEASES): Promise<void> {
  const stem = `greptime-${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "amd64"}-${version}`;
  const url = `${releases.replace(/\/$/, "")}/${version}/${stem}`;
  const scratch = `${folder}.partial`;
  rmSync(scratch, { recursive: true, force: true });
  Deno.mkdirSync(scratch, { recursive: true });
  try {
    const [checksum, archive] = [join(scratch, "checksum"), join(scratch, "archive")];
    await save(`${url}.sha256sum`, checksum);
    const expected = /\b[\da-f]{64}\b/i.exec(Deno.readTextFileSync(checksum))?.[0].toLowerCase();
    if (!expected) throw new Error(`${stem}.sha256sum holds no checksum`);
    const actual = await save(`${url}.tar.gz`, archive, `Downloading GreptimeDB ${version}`);
    if (actual !== expected) throw new Error(`the archive's checksum is ${actual}, but ${expected} was published`);

    const filter = (path: string, entry: object): boolean =>
      path === `${stem}/${PROGRAM}` && Reflect.get(entry, "type") === "File";
    await extract({ file: archive, cwd: scratch, filter, preserveOwner: false });
    if (!existsSync(join(scratch, stem, PROGRAM))) throw new Error(`the archive has no ${stem}/${PROGRAM}`);
    Deno.chmodSync(join(scratch, stem, PROGRAM), 0o700);
    rmSync(folder, { recursive: true, force: true });
    Deno.renameSync(join(scratch, stem), folder);
  } catch (error) {
    const cause = messageOf(error instanceof Error && error.cause || error).replace(/\/\/[^\s/@]*@/g, "//");
    throw new UserError(
      `Cannot download GreptimeDB ${version} from ${
        URL.parse(url)?.host
      }: ${cause}. Try again, or put a greptime on PATH.`,
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @returns the file's SHA-256. */
async function save(url: string, path: string, progress?: string): Promise<string> {
  const stalled = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => stalled.abort(new Error(`nothing came for ${STALLED_MS / 1000} s`)), STALLED_MS);
  let timer = watch();
  try {
    const response = await fetch(url, { signal: stalled.signal, headers: { "accept-encoding": "identity" } });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`${url.split("/").at(-1)} was answered with HTTP ${response.status}`);
    }
    const size = Number(response.headers.get("content-length"));
    const hash = createHash("sha256");
    await using file = await open(path, "w");
    let [received, reportedAt] = [0, -Infinity];
    for await (const chunk of response.body) {
      clearTimeout(timer);
      timer = watch();
      hash.update(chunk);
      await file.appendFile(chunk);
      received += chunk.length;
      if (!progress || performance.now() - reportedAt < REPORT_EVERY_MS) continue;
      reportedAt = performance.now();
      log("info", `${progress}: ${Math.floor(received / 1e6)}${size ? ` of ${Math.ceil(size / 1e6)}` : ""} MB`);
    }
    return hash.digest("hex");
  } finally {
    clearTimeout(timer);
  }
}
