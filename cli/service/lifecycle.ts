import { statSync } from "node:fs";
import { dirname } from "node:path";
import { lockHolder } from "../../server/lock.ts";
import { directServerUrl } from "../../shared/direct_server_url.ts";
import { UserError } from "../../shared/errors.ts";
import { serverUrl, type Settings } from "../../shared/settings.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { WAIT_SECONDS, waitUntil } from "./wait_until.ts";

/**
 * @returns whether the store is open. A server may be up and still at work on that, as when it downloads GreptimeDB.
 * @throws {UserError} with the server's reason if it gives up.
 */
export async function startAndWait(manager: ServiceManager, service: Service): Promise<boolean> {
  const { settings, logPath } = service;
  requireFreePort(settings);
  Deno.mkdirSync(dirname(logPath), { recursive: true, mode: 0o700 });
  const logged = statSync(logPath, { throwIfNoEntry: false })?.size ?? 0;
  await manager.start(service);

  let failure: string | undefined;
  const url = directServerUrl(serverUrl(settings));
  const settled = await waitUntil(async () => {
    failure = await failureIn(logPath, logged);
    return failure !== undefined || (await statusAt(url))?.transcripts !== undefined;
  });
  if (failure === undefined && (settled || await statusAt(url))) return settled;
  // Left alone, a manager would start it again and again.
  await manager.stop(service);
  throw new UserError(
    `The server did not start${failure ? `: ${failure}` : ` in ${WAIT_SECONDS} s.`}\nIts log is ${logPath}`,
  );
}

/** @throws {UserError} if a server has the data folder. */
export function requireStopped({ dataDir }: Settings): void {
  const server = lockHolder(dataDir);
  if (!server) return;
  throw new UserError(
    `A tma1 server that the service did not start (process ${server.pid}) is using ${dataDir}. Stop it first.`,
  );
}

/** Otherwise the answers of whatever has the port could be taken for the new server's. */
function requireFreePort({ host, port }: Settings): void {
  try {
    Deno.listen({ hostname: host, port }).close();
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) return;
    throw new UserError(`Port ${port} is in use. Stop the program that has it, or set TMA1_PORT to a free port.`);
  }
}

function statusAt(url: string): Promise<{ transcripts?: object } | undefined> {
  return fetch(`${url}/status`, { signal: AbortSignal.timeout(2000) })
    .then((response) => response.json()).catch(() => undefined);
}

/** What `serve` said as it gave up, or what the shell or Deno said if it could not be run at all. */
async function failureIn(logPath: string, offset: number): Promise<string | undefined> {
  const bytes = await Deno.readFile(logPath).catch(() => new Uint8Array());
  const lines = new TextDecoder().decode(bytes.subarray(bytes.length < offset ? 0 : offset)).split("\n").slice(0, -1);
  for (const line of lines) {
    if (/^error: |: not found$|No such file or directory$|^tma1: /.test(line)) return line;
    if (line.startsWith("{") && line.includes('"fatal":true')) return JSON.parse(line).message;
  }
}
