import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import { refusalOf } from "./access.ts";
import type { Daemon } from "./daemon.ts";
import { routes } from "./routes/mod.ts";

const RETRY_MS = 500;

/** Serves the routes until `shutdown`. @throws {UserError} if the port cannot be had. */
export function listen(daemon: Daemon): Pick<Deno.HttpServer, "shutdown"> {
  const { settings, stopping } = daemon;
  const app = routes(daemon);
  let http: Deno.HttpServer;

  function serve(): void {
    http = Deno.serve(
      { hostname: settings.host, port: settings.port, onListen: () => {} },
      (request, { remoteAddr }) => refusalOf(request, remoteAddr.hostname, settings) ?? app.fetch(request),
    );
    // Deno closes the port when it cannot accept a connection, as when no file descriptor is left.
    http.finished.catch(async (error) => {
      log("warn", "Cannot accept connections for now", { error: messageOf(error) });
      do await sleep(RETRY_MS); while (!stopping.aborted && !await Promise.try(serve).then(() => true, () => false));
    });
  }

  try {
    serve();
  } catch (error) {
    throw new UserError(
      error instanceof Deno.errors.AddrInUse
        ? `Port ${settings.port} is in use. Stop the program that has it, or set TMA1_PORT to a free port ` +
          "and run `tma1 install` again."
        : `Cannot listen on ${settings.host}:${settings.port}: ${messageOf(error)}`,
    );
  }
  return { shutdown: () => http.shutdown().catch(() => {}) };
}
