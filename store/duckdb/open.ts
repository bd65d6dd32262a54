import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stagingIn } from "../../shared/data_dir.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { damaged, damageIn, Detached } from "./failures.ts";
import { type MemoryLimit, ROW_GROUP_SIZE } from "./memory_limit.ts";

export const BASE_SETTINGS = {
  // Freed memory goes back to the system once there is this much.
  allocator_flush_threshold: "4MB",
  allocator_bulk_deallocation_flush_threshold: "4MB",
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
};
const FILE = "tma1.duckdb";
/** Every column of every unfinished row group holds a block in memory. */
const BLOCK_SIZE = 64 << 10;
const FORMAT = `TYPE duckdb, BLOCK_SIZE ${BLOCK_SIZE}, ROW_GROUP_SIZE ${ROW_GROUP_SIZE}, STORAGE_VERSION 'v1.5.0'`;
const LOCK_WAIT_MS = 120_000;
const LOCK_RETRY_MS = 100;

/**
 * Opens the database in `folder` as `store`, beside an in-memory catalogue for views and macros.
 * It waits for a command that has the file open.
 *
 * @throws {UserError} if the file stays locked or cannot be read. The file is left as it was.
 */
export async function openDuckDb(folder: string, memory: MemoryLimit): Promise<DuckDBInstance> {
  const path = storePath(folder);
  // The engine would make a new file, and delete the log.
  if (!existsSync(path) && logBytes(folder) > 0) throw damaged(path, "its log is there, but the file is not");
  const instance = await DuckDBInstance.create(":memory:", {
    ...BASE_SETTINGS,
    memory_limit: memory.setting,
    temp_directory: join(folder, "spill"),
  });
  const connection = await instance.connect();
  try {
    await attach(connection, path);
    await connection.run(`
      SET GLOBAL TimeZone = 'UTC';
      SET allowed_directories = [${literal(stagingIn(folder))}];
      SET enable_external_access = false`);
    return instance;
  } catch (error) {
    instance.closeSync();
    throw damageIn(error, path) ??
      new UserError(`Cannot open the store ${path}: ${messageOf(error)}`, { cause: error });
  } finally {
    connection.closeSync();
  }
}

export function storePath(folder: string): string {
  return join(folder, FILE);
}

/** The size of the log of what is committed and not yet checkpointed. */
export function logBytes(folder: string): number {
  return statSync(`${storePath(folder)}.wal`, { throwIfNoEntry: false })?.size ?? 0;
}

export async function connect(instance: DuckDBInstance): Promise<DuckDBConnection> {
  const connection = await instance.connect();
  await connection.run("SET search_path = 'memory.main,store.main'");
  return connection;
}

/**
 * Copies the store's rows to a new file, which holds no trace of deleted ones.
 *
 * @returns what puts that file in the store's place. Nothing may use the store meanwhile.
 */
export async function copyAfresh(connection: DuckDBConnection, folder: string): Promise<() => Promise<void>> {
  const [path, fresh] = [storePath(folder), storePath(stagingIn(folder))];
  const discard = (): void => ["", ".wal"].forEach((suffix) => rmSync(fresh + suffix, { force: true }));
  discard();
  try {
    await attach(connection, fresh, "fresh");
    await connection.run("COPY FROM DATABASE store TO fresh; CHECKPOINT fresh")
      .finally(() => connection.run("DETACH fresh"));
  } catch (error) {
    discard();
    throw error;
  }
  return () => whileDetached(connection, folder, () => Deno.rename(fresh, path));
}

/** Lets go of the store's file, and of all that is cached of it. Nothing may use the store meanwhile. */
export async function whileDetached(
  connection: DuckDBConnection,
  folder: string,
  work: () => Promise<void>,
): Promise<void> {
  // No log must be left to be replayed on another file.
  await connection.run("CHECKPOINT store; DETACH store");
  await work().finally(() =>
    attach(connection, storePath(folder)).catch((error) => {
      throw new Detached(messageOf(error), { cause: error });
    })
  );
}

async function attach(connection: DuckDBConnection, path: string, name = "store"): Promise<void> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  while (true) {
    try {
      await connection.run(
        `ATTACH ${literal(path)} AS ${name} (${FORMAT})`,
      );
      return;
    } catch (error) {
      const locked = /Could not set lock|already open in/.test(messageOf(error));
      if (!locked || performance.now() > deadline) throw error;
      await sleep(LOCK_RETRY_MS);
    }
  }
}

/** ATTACH, COPY and SET take no parameters. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
