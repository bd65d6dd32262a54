import { connect, createServer, type Server, type Socket } from "node:net";
import { freePort } from "../../support/server.ts";
import { PASSWORD } from "./postgresql.ts";

export interface Received {
  path: string;
  headers: Headers;
  body: Uint8Array;
}

/** GreptimeDB's two ports: one leads to PostgreSQL and can be cut, and the other only notes what it is sent. */
export class Ports {
  readonly received: Received[] = [];
  answer: (request: Received) => Response | Promise<Response> = () => Response.json({});
  /** Sees what the client sends, and cuts the connection in place of passing it on by returning true. */
  cutAt?: (sent: string) => boolean;
  readonly #sockets = new Set<Socket>();
  #relay?: Server;
  #http?: Deno.HttpServer;

  constructor(private readonly target: number, readonly postgresPort = freePort(), readonly httpPort = freePort()) {}

  /** The variables of a tma1 that uses them. */
  env(database: string, password = PASSWORD) {
    return {
      TMA1_DATABASE_URL: `postgres://tma1:${encodeURIComponent(password)}@127.0.0.1:${this.postgresPort}/${database}`,
      TMA1_DATABASE_HTTP_URL: `http://127.0.0.1:${this.httpPort}`,
    };
  }

  async open() {
    this.#http = Deno.serve({ hostname: "127.0.0.1", port: this.httpPort, onListen() {} }, async (request) => {
      const { pathname, search } = new URL(request.url);
      this.received.push({ path: pathname + search, headers: request.headers, body: await request.bytes() });
      return this.answer(this.received.at(-1)!);
    });
    this.#relay = createServer({ noDelay: true }, (client) => {
      const server = connect({ port: this.target, host: "127.0.0.1", noDelay: true });
      for (const [from, to] of [[client, server], [server, client]] as const) {
        this.#sockets.add(from);
        from.on("error", () => {}).on("close", () => this.#sockets.delete(from) && to.destroy());
        from.on("data", (data) => from === client && this.cutAt?.(String(data)) ? from.destroy() : to.write(data));
      }
    });
    await new Promise<void>((resolve) => this.#relay!.listen(this.postgresPort, "127.0.0.1", resolve));
    return this;
  }

  async close() {
    const closed = this.#relay && new Promise((resolve) => this.#relay!.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await Promise.all([closed, this.#http?.shutdown()]);
    this.#relay = this.#http = undefined;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}
