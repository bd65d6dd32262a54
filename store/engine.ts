import { UserError } from "../shared/errors.ts";
import type { QuerySession } from "./published/session.ts";
import type { EngineName, Sql } from "./sql.ts";
import type { Fields, Row, Table } from "./table.ts";

export interface Span {
  earliest: number;
  latest: number;
}

export interface Reader {
  /** Columns come back as camel-case fields, NULL as undefined, and integers and times (in ms) as numbers. */
  query<Result>(statement: Sql): Promise<Result[]>;
  /** Times between which all of these sessions' rows lie, if the engine knows at once. */
  spanOf?(table: Table, sessionIds: readonly string[]): Span | undefined;
}

/** Sees its own writes. There is no update, and no promise that a failed write leaves nothing behind. */
export interface Writer extends Reader {
  /** `values`, without any that the engine can tell at once are in no row's text `field`. */
  perhapsHeld(table: Table, field: string, values: string[]): Promise<string[]>;
  /** A row whose key and `ts` are already there is not doubled. */
  add<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void>;
  /** Adds rows whose keys the caller knows to be absent. */
  append<F extends Fields>(table: Table<F>, rows: readonly Row<F>[]): Promise<void>;
  /** Puts `rows` in the place of `old`, which are all the stored rows of their keys. */
  replace<F extends Fields>(table: Table<F>, old: readonly Row<F>[], rows: readonly Row<F>[]): Promise<void>;
  remove(table: Table, where: Sql): Promise<void>;
}

/** The database cannot be used just now. What was asked of it may succeed later. */
export class StoreUnavailable extends UserError {
  /** @param code an SQLSTATE or a system's error code, where there is one. */
  constructor(message: string, readonly code = "") {
    super(message);
  }
}

/** How a person logs in to the database. It holds no password. */
export interface DatabaseAccess {
  dashboard: string;
  postgres: string;
  mysql?: string;
  passwordsFile?: string;
}

export interface DatabaseServer {
  readonly access: DatabaseAccess;
  /** @throws {StoreUnavailable} unless it answers promptly. */
  ping(): Promise<void>;
  /** Asks its Prometheus API, as the read-only user. */
  prometheus(path: string, init: RequestInit): Promise<Response>;
}

export interface Engine extends Reader {
  readonly name: EngineName;
  /** Absent if the engine is embedded. */
  readonly server?: DatabaseServer;
  /** Set once the store is seen to be damaged. Nothing is written from then on. */
  readonly damage?: Error;
  /** Runs one piece of work at a time. What it wrote survives a crash once the promise resolves. */
  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result>;
  /** Leaves the cores that an import needs to it, where the engine shares them. */
  whileImporting?<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Creates those that are missing. */
  createTables(tables: readonly Table[]): Promise<void>;
  /** Views are no part of the stored format: they are defined at every start. */
  defineViews(views: Record<string, Sql>): Promise<void>;
  /** Gives a user's statement a connection of its own. It fails with a `QueryError`: the signal's reason, if aborted. */
  userSession<Result>(work: (session: QuerySession) => Promise<Result>, signal: AbortSignal): Promise<Result>;
  /** Takes deleted rows off the disk, where an engine does not do so by itself. */
  purge?(): Promise<void>;
  /** Drops its caches. */
  releaseMemory?(): Promise<void>;
  /** @param options `untouched` leaves its files exactly as they are. */
  close(options?: { untouched: boolean }): Promise<void>;
}
