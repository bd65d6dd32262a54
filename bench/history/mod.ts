/**
 * A realistic history for benchmarks, and servers that have it. Both are kept in the system's temporary folder.
 * `BENCH_HISTORY` sets the size (`small`, `100MB`, `1GB`, `10GB`) and `BENCH_SEED` the content.
 */
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Tma1 } from "../../tests/support/server.ts";
import { cachedFolder, versionOfCode } from "./cache.ts";
import { type Facts, generateHistory } from "./generate.ts";

const SMALL = "10MB";
const TRANSCRIPT_FOLDERS = [".claude/projects", ".codex/sessions"];

/** The size that this run was asked for. */
const HISTORY_SIZE = Deno.env.get("BENCH_HISTORY") ?? "1GB";
const SEED = Number(Deno.env.get("BENCH_SEED") ?? 1);

export interface History extends Facts {
  /** As `1GB`. */
  size: string;
  /** A home folder that holds the transcripts. Runs share it, so nothing may write there. */
  home: string;
}

/** A history that ends at the start of today, in UTC. */
export async function history(named: string = HISTORY_SIZE): Promise<History> {
  const size = named === "small" ? SMALL : named.toUpperCase();
  const [, count, unit] = /^([1-9]\d*)([MG])B$/.exec(size) ?? [];
  if (!unit) throw new Error(`A history's size is "small", or like 100MB or 1GB, but not "${named}".`);
  const today = new Date().toISOString().slice(0, 10);
  const version = `${today}-${versionOfCode(["bench/history/*.ts"], ["**/mod.ts", "**/cache.ts"])}`;
  const home = await cachedFolder(`history-${size}-${SEED}`, version, (folder) => {
    const facts = generateHistory(folder, Number(count) * (unit === "G" ? 1e9 : 1e6), SEED, Date.parse(today));
    writeFileSync(join(folder, "facts.json"), JSON.stringify(facts));
  });
  return { ...JSON.parse(readFileSync(join(home, "facts.json"), "utf8")), size, home };
}

/**
 * A running server with its own copy of a store that holds the history. Its home folder has no transcripts, so a
 * benchmark can add its own.
 */
export async function serverWith(past: History): Promise<Tma1> {
  const tma1 = await machineWithStore(past);
  await tma1.start();
  await untilImported(tma1);
  return tma1;
}

/** The same, but not started. */
export async function machineWithStore(past: History): Promise<Tma1> {
  const format = versionOfCode(["store/**/*.ts"], ["store/reports/**", "store/published/**"]);
  const stored = await cachedFolder(
    `store-${past.size}-${SEED}`,
    `${basename(past.home)}-${format}`,
    async (folder) => {
      await using importer = withTranscripts(new Tma1(), past);
      await importer.start();
      await untilImported(importer);
      await importer.stop();
      cpSync(join(importer.dataDir, "data"), folder, { recursive: true });
    },
  );
  const tma1 = new Tma1();
  cpSync(stored, join(tma1.dataDir, "data"), { recursive: true });
  return tma1;
}

/** Links the shared transcripts into a machine's home folder. */
export function withTranscripts(tma1: Tma1, past: History): Tma1 {
  for (const folder of TRANSCRIPT_FOLDERS) {
    mkdirSync(dirname(join(tma1.home, folder)), { recursive: true });
    symlinkSync(join(past.home, folder), join(tma1.home, folder), "junction");
  }
  return tma1;
}

/** Waits for as long as it takes. @throws if the server cannot store. */
export async function untilImported(tma1: Tma1): Promise<void> {
  for (let status; (status = await tma1.status()).pending > 0; await sleep(100)) {
    if (status.error) throw new Error(status.error);
  }
}
