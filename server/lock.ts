import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../shared/attempt.ts";
import { storeDir } from "../shared/data_dir.ts";
import { messageOf, UserError } from "../shared/errors.ts";
import { serverUrl, type Settings } from "../shared/settings.ts";

const SECOND_SERVER_REMEDY = "Use that one, stop it, or set TMA1_DATA_DIR and TMA1_PORT to run a second.";

const LOCK = "server.lock";
const LOCK_OPTIONS = { create: true, write: true, mode: 0o600 };
const NOTICE = "server.json";

/** The server that has claimed a data folder. */
export interface Holder {
  pid: number;
  url: string;
}

/**
 * Claims the data folder for this server until the file is closed. The system frees it if the process dies.
 *
 * @throws {UserError} if another server has it.
 */
export function lockDataDir(settings: Settings, remedy = SECOND_SERVER_REMEDY): Deno.FsFile {
  const folder = storeDir(settings.dataDir);
  const notice = join(folder, NOTICE);
  let lock;
  try {
    lock = Deno.openSync(join(folder, LOCK), LOCK_OPTIONS);
    if (lock.tryLockSync(true)) {
      Deno.writeTextFileSync(notice, JSON.stringify({ pid: Deno.pid, url: serverUrl(settings) }));
      return lock;
    }
  } catch (error) {
    throw new UserError(`Cannot write to the data folder ${settings.dataDir}: ${messageOf(error)}`);
  }
  lock.close();
  throw new UserError(
    `Another tma1 server${describeHolder(notice)} is already using ${settings.dataDir}. ${remedy}`,
  );
}

/** The address of the server that has claimed the data folder, if one has. */
export function serverUsing(dataDir: string): string | undefined {
  return lockHolder(dataDir)?.url;
}

export function lockHolder(dataDir: string): Holder | undefined {
  const folder = join(dataDir, "data");
  const holder = holderIn(join(folder, NOTICE));
  if (!holder || !existsSync(join(folder, LOCK))) return undefined;
  using lock = Deno.openSync(join(folder, LOCK));
  return lock.tryLockSync() ? undefined : holder;
}

function describeHolder(notice: string): string {
  const holder = holderIn(notice);
  return holder ? ` (process ${holder.pid}, at ${holder.url})` : "";
}

function holderIn(notice: string): Holder | undefined {
  return attempt(() => JSON.parse(Deno.readTextFileSync(notice)));
}
