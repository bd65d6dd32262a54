import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "../../../shared/errors.ts";
import type { Listener } from "./config.ts";

const STOPPING_MS = 20_000;
const RETRY_MS = 100;

/**
 * Makes sure that what answers on the ports will be the server that we start, before it is sent a password.
 *
 * @param mayBeStopping whether to wait for the server of a tma1 that was killed.
 * @throws {UserError} naming the port and its variable.
 */
export async function awaitFreePorts(listeners: Record<string, Listener>, mayBeStopping: boolean): Promise<void> {
  const deadline = performance.now() + (mayBeStopping ? STOPPING_MS : 0);
  for (const [name, { host, port }] of Object.entries(listeners)) {
    while (!isFree(host, port)) {
      if (performance.now() >= deadline) {
        throw new UserError(
          `Port ${port}, which GreptimeDB needs, is in use. Stop the program that has it, ` +
            `or set TMA1_GREPTIMEDB_${name.toUpperCase()}_PORT to a free port.`,
        );
      }
      await sleep(RETRY_MS);
    }
  }
}

function isFree(hostname: string, port: number): boolean {
  try {
    Deno.listen({ hostname, port }).close();
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse) return false;
    throw new UserError(`GreptimeDB cannot listen on ${hostname}:${port}: ${messageOf(error)}`);
  }
}
