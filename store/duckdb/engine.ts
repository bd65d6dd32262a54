import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { messageOf } from "../../shared/errors.ts";
import { Serial } from "../../shared/serial.ts";
import type { Engine, Reader, Writer } from "../engine.ts";
import type { QuerySession } from "../published/session.ts";
import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import { COLUMN_TYPES } from "./column_types.ts";
import { MemoryLimit } from "./memory_limit.ts";
import { connect, copyAfresh, logBytes, openDuckDb } from "./open.ts";
import { query } from "./query.ts";
import { UserQueries } from "./user_query.ts";
import { DuckDbWriter } from "./writer.ts";

const MAX_LOG_BYTES = 64 << 20;
const CROWDING = "The statement was stopped, as recording needed the memory. Run it again.";

/** The embedded engine. Only one thread may open a folder: a second takes no lock and silently loses writes. */
export class DuckDbEngine implements Engine {
  readonly name = "duckdb";
  private readonly writes = new Serial();
  private readonly copies = new Serial();
  private readonly idle: DuckDBConnection[] = [];
  private readonly running = new Set<Promise<unknown>>();
  /** Pending while the file is being replaced. */
  private attached?: Promise<void>;
  private readonly userQueries: UserQueries;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly folder: string,
    private readonly memory: MemoryLimit,
    private readonly writer: DuckDbWriter,
  ) {
    this.userQueries = new UserQueries(instance);
  }

  static async open(folder: string): Promise<DuckDbEngine> {
    const memory = new MemoryLimit(folder);
    const instance = await openDuckDb(folder, memory);
    return new DuckDbEngine(instance, folder, memory, new DuckDbWriter(await connect(instance), memory));
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.withConnection((connection) => query<Result>(connection, statement));
  }

  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result> {
    return this.writes.run(() =>
      this.transaction(work).catch(async (error) => {
        // A user's statement shares the memory limit, and recording comes first.
        const yielded = /Out of Memory|could not allocate|failed to (?:allocate|pin)/.test(messageOf(error)) &&
          await this.userQueries.stopAll(CROWDING);
        if (!yielded) throw error;
        return this.transaction(work);
      })
    );
  }

  createTables(tables: readonly Table[]): Promise<void> {
    return this.write(async (writer) => {
      for (const table of tables) {
        const columns = table.columns.map(({ name, type }) =>
          sql`${identifier(name)} ${raw(COLUMN_TYPES[type])} ${
            raw(type === "longText" ? "USING COMPRESSION zstd" : "")
          }`
        );
        await writer.query(sql`CREATE TABLE IF NOT EXISTS store.main.${table} (${join(columns)})`);
      }
    });
  }

  async defineViews(views: Record<string, Sql>): Promise<void> {
    for (const [name, definition] of Object.entries(views)) {
      await this.query(sql`CREATE OR REPLACE VIEW memory.main.${identifier(name)} AS ${definition}`);
    }
  }

  userSession<Result>(work: (session: QuerySession) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.userQueries.run(work, signal);
  }

  /** `work` sees the store as it was at one moment, while writes go on. */
  snapshot<Result>(work: (reader: Reader) => Promise<Result>): Promise<Result> {
    return this.copying(() =>
      this.withConnection((connection) =>
        inTransaction(connection, () => work({ query: (statement) => query(connection, statement) }))
      )
    );
  }

  purge(): Promise<void> {
    const reason = "The statement was stopped, as data was being forgotten. Run it again.";
    return this.copying(() => this.writes.run(() => this.userQueries.without(() => this.rewriteFile(), reason)));
  }

  async close(): Promise<void> {
    await this.userQueries.stopAll("The server is stopping.");
    await this.copies.run(() => Promise.resolve());
    await this.writes.run(() => Promise.allSettled(this.running));
    for (const connection of [...this.idle.splice(0), this.writer.connection]) connection.closeSync();
    this.instance.closeSync();
  }

  /** One transaction, so that the whole write costs one sync to disk. */
  private transaction<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result> {
    return inTransaction(this.writer.connection, () => work(this.writer), () => this.commit()).catch((error) => {
      this.writer.reset();
      throw error;
    });
  }

  /**
   * A commit may checkpoint, and a checkpoint that runs out of memory takes the process down. A user's statement may
   * take all the memory, so checkpoints are put off while one runs.
   */
  private commit(): Promise<unknown> {
    const { connection } = this.writer;
    if (this.userQueries.busy && logBytes(this.folder) < MAX_LOG_BYTES) {
      return connection.run("SET checkpoint_threshold = '1TB'; COMMIT")
        .finally(() => connection.run("RESET checkpoint_threshold"));
    }
    return this.userQueries.without(() => connection.run("COMMIT"), CROWDING);
  }

  private copying<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.copies.run(async () => {
      const connection = await this.instance.connect();
      return await this.memory.forCopying(connection, work).finally(() => connection.closeSync());
    });
  }

  private async rewriteFile(): Promise<void> {
    const connection = await this.instance.connect();
    const { promise, resolve } = Promise.withResolvers<void>();
    try {
      const swap = await copyAfresh(connection, this.folder);
      this.attached = promise;
      await Promise.allSettled([...this.running]);
      this.writer.reset();
      await swap();
    } finally {
      resolve();
      connection.closeSync();
    }
  }

  private withConnection<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    const result = (async () => {
      await this.attached;
      const connection = this.idle.pop() ?? await connect(this.instance);
      return await work(connection).finally(() => this.idle.push(connection));
    })().finally(() => this.running.delete(result));
    this.running.add(result);
    return result;
  }
}

async function inTransaction<Result>(
  connection: DuckDBConnection,
  work: () => Promise<Result>,
  commit = (): Promise<unknown> => connection.run("COMMIT"),
): Promise<Result> {
  await connection.run("BEGIN");
  const result = await work().catch(async (error) => {
    await connection.run("ROLLBACK");
    throw error;
  });
  await commit();
  return result;
}
