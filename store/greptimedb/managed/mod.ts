import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { storeDir } from "../../../shared/data_dir.ts";
import { UserError } from "../../../shared/errors.ts";
import { hostAndPort } from "../../../shared/hosts.ts";
import type { Settings } from "../../../shared/settings.ts";
import type { DatabaseAccess } from "../../engine.ts";
import type { Address } from "../address.ts";
import { Wire } from "../wire.ts";
import { findBinary } from "./binary.ts";
import { managedConfig, reachable } from "./config.ts";
import { awaitFreePorts } from "./ports.ts";
import { Supervisor } from "./supervisor.ts";
import { managedUsers } from "./users.ts";

const LOCK_WAIT_MS = 120_000;
const LOCK_RETRY_MS = 100;
const PROBE_MS = 10_000;

export interface Managed {
  address: Address;
  access: Pick<DatabaseAccess, "mysql" | "passwordsFile">;
  stop(): Promise<void>;
}

/** Resolves once GreptimeDB answers. It waits for a command that has it running. @throws {UserError} */
export async function startManaged(settings: Settings): Promise<Managed> {
  // The Go implementation had `data` itself as GreptimeDB's home, and its files may still be there.
  const home = join(storeDir(settings.dataDir), "greptimedb");
  Deno.mkdirSync(home, { recursive: true });
  const lock = await lockHome(home);
  try {
    const config = managedConfig(settings);
    const users = managedUsers(settings.dataDir);
    const binary = await findBinary(settings);
    await awaitFreePorts(config.listeners, lock.statSync().size > 0);

    const { http, grpc, mysql, postgres } = config.listeners;
    const address: Address = {
      ...reachable(postgres),
      database: "public",
      httpUrl: `http://${hostAndPort(reachable(http))}`,
      ...users.logins,
    };
    const flags = {
      "--config-file": config.path,
      "--data-home": home,
      "--user-provider": `static_user_provider:file:${users.path}`,
      "--http-addr": hostAndPort(http),
      "--grpc-bind-addr": hostAndPort(grpc),
      ...mysql && { "--mysql-addr": hostAndPort(mysql) },
      "--postgres-addr": hostAndPort(postgres),
    };
    // The mark outlives a process that is killed, and tells the next that its GreptimeDB may still be stopping.
    lock.writeSync(new TextEncoder().encode("running"));
    const supervisor = new Supervisor(
      [binary, "standalone", "start", ...Object.entries(flags).flat()],
      home,
      () => probe(address),
    );
    await supervisor.start();
    return {
      address,
      access: {
        mysql: mysql && `mysql -h ${reachable(mysql).host} -P ${mysql.port} -u ${address.reader.user} -p public`,
        passwordsFile: users.path,
      },
      async stop(): Promise<void> {
        await supervisor.stop();
        lock.truncateSync();
        lock.close();
      },
    };
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** `/health` answers before the Postgres port listens, and whether or not a query can run. */
async function probe(address: Address): Promise<void> {
  const wire = new Wire(address);
  await wire.run({ text: "SELECT 1", parameters: [] }, PROBE_MS).finally(() => wire.close());
}

async function lockHome(home: string): Promise<Deno.FsFile> {
  const lock = Deno.openSync(join(home, "tma1.lock"), { create: true, write: true, mode: 0o600 });
  for (const deadline = performance.now() + LOCK_WAIT_MS; !lock.tryLockSync(true); await sleep(LOCK_RETRY_MS)) {
    if (performance.now() < deadline) continue;
    lock.close();
    throw new UserError(`Another tma1 is running the GreptimeDB in ${home}. Stop it first.`);
  }
  return lock;
}
