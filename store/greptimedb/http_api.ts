import { Buffer } from "node:buffer";
import { messageOf } from "../../shared/errors.ts";
import { isLoopback, withoutBrackets } from "../../shared/hosts.ts";
import { StoreUnavailable } from "../engine.ts";
import type { Address } from "./address.ts";

const TIMEOUT_MS = 60_000;

/** GreptimeDB's HTTP port, for what its Postgres port cannot do. */
export class HttpApi {
  readonly #client: Deno.HttpClient;

  constructor(private readonly address: Address) {
    const { protocol, hostname, port } = new URL(address.httpUrl);
    const authority = address.tls?.authority;
    // The proxy variables must not send a password for this machine elsewhere.
    const direct = protocol === "http:" && isLoopback(hostname);
    this.#client = Deno.createHttpClient({
      caCerts: authority ? [authority] : [],
      ...direct &&
        { proxy: { transport: "tcp", hostname: withoutBrackets(hostname), port: Number(port || 80) } },
    });
  }

  /** @throws {StoreUnavailable} if nothing answers, or the log-in is refused. */
  async send(as: "writer" | "reader", path: string, init: RequestInit = {}): Promise<Response> {
    const { httpUrl, database, [as]: { user, password } } = this.address;
    const headers = new Headers(init.headers);
    headers.set("authorization", `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`);
    headers.set("x-greptime-db-name", database);
    headers.set("x-greptime-timezone", "UTC");
    const signal = init.signal ?? AbortSignal.timeout(TIMEOUT_MS);
    const request = { ...init, headers, signal, redirect: "error" as const, client: this.#client };
    const response = await fetch(httpUrl + path, request)
      .catch((error) => {
        throw new StoreUnavailable(
          `Cannot reach GreptimeDB's HTTP port at ${httpUrl}: ${messageOf(error.cause ?? error)}`,
        );
      });
    if (response.status !== 401) return response;
    await response.body?.cancel();
    throw new StoreUnavailable(`GreptimeDB at ${httpUrl} refused the password of the user "${user}".`, "28P01");
  }

  close(): void {
    this.#client.close();
  }
}
