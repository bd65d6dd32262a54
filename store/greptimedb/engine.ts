import { messageOf, UserError } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { shellQuote } from "../../shared/quote.ts";
import { Serial } from "../../shared/serial.ts";
import { type DatabaseAccess, type DatabaseServer, type Engine, StoreUnavailable, type Writer } from "../engine.ts";
import type { QuerySession } from "../published/session.ts";
import { identifier, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import type { Address } from "./address.ts";
import { HttpApi } from "./http_api.ts";
import type { Managed } from "./managed/mod.ts";
import { createTable } from "./schema.ts";
import { bound } from "./statement.ts";
import { inUserSession } from "./user_query.ts";
import { viewsForOtherClients } from "./views.ts";
import { Wire } from "./wire.ts";
import { GreptimeWriter } from "./writer.ts";

const PING_MS = 5000;
const NO_SUCH_DATABASE = "3D000";

/** GreptimeDB, whether tma1 runs it or not. Nothing connects until it is needed. */
export class GreptimeEngine implements Engine, DatabaseServer {
  readonly name = "greptimedb";
  readonly server: DatabaseServer = this;
  readonly #writes = new Serial();
  readonly #wire: Wire;
  readonly #http: HttpApi;

  /** @param managed is stopped when the engine closes. */
  constructor(private readonly address: Address, private readonly managed?: Managed) {
    this.#wire = new Wire(address);
    this.#http = new HttpApi(address);
  }

  /** Creates the database if it is missing, and tries both ports and both log-ins. @throws {UserError} */
  async connect(): Promise<void> {
    await this.ping().catch((error) => {
      if (error.code !== NO_SUCH_DATABASE) throw error;
      return this.#createDatabase();
    });
    if ((await this.#tables()).has("tma1_hook_events")) {
      throw new UserError(
        `The database "${this.address.database}" holds the tables of tma1's Go implementation, which are left alone. ` +
          "Name another database in TMA1_DATABASE_URL.",
      );
    }
    for (const user of ["writer", "reader"] as const) {
      const response = await this.#http.send(user, "/v1/sql?sql=SELECT+1");
      await response.body?.cancel();
      if (response.ok) continue;
      throw new StoreUnavailable(
        `${this.address.httpUrl} answered a query with HTTP ${response.status}. ` +
          "Set TMA1_DATABASE_HTTP_URL to GreptimeDB's HTTP port.",
      );
    }
  }

  get access(): DatabaseAccess {
    const { httpUrl, host, port, database, reader } = this.address;
    const postgres = `psql -h ${host} -p ${port} -U ${shellQuote(reader.user)} ${database}`;
    return { dashboard: `${httpUrl}/dashboard/`, postgres, ...this.managed?.access };
  }

  async ping(): Promise<void> {
    await this.#wire.run(bound(sql`SELECT 1`), PING_MS);
  }

  prometheus(path: string, init: RequestInit): Promise<Response> {
    return this.#http.send("reader", `/v1/prometheus/api/v1/${path}`, init);
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.#wire.run(bound(statement));
  }

  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result> {
    return this.#writes.run(() => work(new GreptimeWriter(this.#wire, this.#http, this.address.database)));
  }

  async createTables(tables: readonly Table[]): Promise<void> {
    const present = await this.#tables();
    for (const table of tables) if (!present.has(table.name)) await this.query(createTable(table));
  }

  /** Only other clients read these, so one that the server cannot store is no reason not to record. */
  async defineViews(views: Record<string, Sql>): Promise<void> {
    for (const [name, definition] of Object.entries({ ...views, ...viewsForOtherClients() })) {
      await this.query(sql`CREATE OR REPLACE VIEW ${identifier(name)} AS ${definition}`).catch((error) => {
        log("warn", "Other clients of GreptimeDB will lack a view", { view: name, error: messageOf(error) });
      });
    }
  }

  userSession<Result>(work: (session: QuerySession) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return inUserSession(this.#http, this.address.database, work, signal);
  }

  async close(): Promise<void> {
    await this.#writes.run(() => this.#wire.close());
    this.#http.close();
    await this.managed?.stop();
  }

  async #tables(): Promise<Set<string>> {
    const tables = await this.query<{ tableName: string }>(sql`
      SELECT table_name FROM information_schema.tables
      WHERE table_schema = ${this.address.database} AND table_type = 'BASE TABLE'`);
    return new Set(tables.map(({ tableName }) => tableName));
  }

  /** A connection must name a database, and `public` is always there. */
  async #createDatabase(): Promise<void> {
    const wire = new Wire({ ...this.address, database: "public" });
    try {
      await wire.run(bound(sql`CREATE DATABASE IF NOT EXISTS ${identifier(this.address.database)}`));
    } catch (error) {
      throw new UserError(
        `There is no database "${this.address.database}", and it cannot be created: ${messageOf(error)}`,
      );
    } finally {
      await wire.close();
    }
  }
}
