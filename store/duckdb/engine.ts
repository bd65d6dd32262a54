import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { messageOf } from "../../shared/errors.ts";
import { Serial } from "../../shared/serial.ts";
import type { Engine, Reader, Span, Writer } from "../engine.ts";
import type { QuerySession } from "../published/session.ts";
import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";
import { COLUMN_TYPES } from "./column_types.ts";
import { damageIn, isFatal } from "./failures.ts";
import { MemoryLimit } from "./memory_limit.ts";
import { connect, copyAfresh, logBytes, openDuckDb, storePath, whileDetached } from "./open.ts";
import { query } from "./query.ts";
import { SessionSpans } from "./session_spans.ts";
import { ThreadLimit } from "./thread_limit.ts";
import { UserQueries } from "./user_query.ts";
import { DuckDbWriter } from "./writer.ts";

const MAX_LOG_BYTES = 64 << 20;
/** Opening again replays the log, so a write that would only fail again is not tried for this long. */
const REST_MS = 3000;
/** The engine keeps a description of each row group that it wrote until the file is let go: 100 bytes for each row. */
const ROWS_PER_ATTACHMENT = 400_000;
/** An import keeps three threads of ours busy. One of the engine's that has no core makes the others spin. */
const IMPORT_THREADS = Math.max(1, navigator.hardwareConcurrency - 3);
const CROWDING = "The statement was stopped, as recording needed the memory. Run it again.";

/** The embedded engine. Only one thread may open a folder: a second takes no lock and silently loses writes. */
export class DuckDbEngine implements Engine {
  readonly name = "duckdb";
  private readonly writes = new Serial();
  private readonly copies = new Serial();
  private readonly threads = new ThreadLimit((text) => this.withConnection((connection) => connection.run(text)));
  private readonly idle: DuckDBConnection[] = [];
  private readonly running = new Set<Promise<unknown>>();
  /** Pending while the file is being replaced, or the caches dropped. */
  private attached?: Promise<void>;
  private readonly spans = new SessionSpans((statement) =>
    this.writes.run(() => Promise.resolve()).then(() => this.query(statement))
  );
  private writer: DuckDbWriter;
  private userQueries: UserQueries;
  private readonly views: Record<string, Sql> = {};
  /** Why the instance must be opened again before it is used, and why writes rest. */
  private fatal?: { error: unknown; at: number; reopened: boolean };
  damage?: Error;

  private constructor(
    private instance: DuckDBInstance,
    private readonly folder: string,
    private readonly memory: MemoryLimit,
    writing: DuckDBConnection,
  ) {
    this.writer = new DuckDbWriter(writing, memory, this.spans);
    this.userQueries = new UserQueries(instance);
  }

  static async open(folder: string): Promise<DuckDbEngine> {
    const memory = new MemoryLimit(folder);
    const instance = await openDuckDb(folder, memory);
    return new DuckDbEngine(instance, folder, memory, await connect(instance));
  }

  query<Result>(statement: Sql): Promise<Result[]> {
    return this.withConnection((connection) => query<Result>(connection, statement));
  }

  spanOf(table: Table, sessionIds: readonly string[]): Span | undefined {
    return this.spans.of(table, sessionIds);
  }

  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result> {
    return this.writes.run(async () => {
      await this.reopen();
      if (this.damage) throw this.damage;
      if (this.fatal && performance.now() - this.fatal.at < REST_MS) throw this.fatal.error;
      return await this.shedRowGroups().then(() => this.transaction(work)).catch(async (error) => {
        // A user's statement shares the memory limit, and recording comes first.
        const yielded = /Out of Memory|could not allocate|failed to (?:allocate|pin)/.test(messageOf(error)) &&
          await this.userQueries.stopAll(CROWDING);
        if (!yielded) throw error;
        return this.transaction(work);
      }).catch((error) => Promise.reject(this.diagnose(error)));
    });
  }

  whileImporting<Result>(work: () => Promise<Result>): Promise<Result> {
    // To end a thread the engine waits for its task, which a user's statement can make long.
    return this.userQueries.busy ? work() : this.threads.atMost(IMPORT_THREADS, work);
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
    await this.withConnection((connection) => createViews(connection, Object.assign(this.views, views)));
  }

  async userSession<Result>(work: (session: QuerySession) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    await this.usable();
    return await this.userQueries.run(work, signal).catch((error) => {
      // It stays the kind of error that a statement's is.
      error.message = messageOf(this.diagnose(error));
      throw error;
    });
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

  async releaseMemory(): Promise<void> {
    await this.copies.run(() =>
      this.writes.run(async () => {
        if (this.damage || this.fatal?.reopened === false || this.userQueries.busy) return;
        this.writer.reset();
        await this.reattach((connection) => this.memory.release(connection));
      }).catch((error) => Promise.reject(this.diagnose(error)))
    );
  }

  async close({ untouched = false } = {}): Promise<void> {
    await this.userQueries.stopAll("The server is stopping.");
    await this.copies.run(() => Promise.resolve());
    await this.writes.run(() => Promise.allSettled(this.running));
    await this.closeInstance(untouched || this.damage !== undefined);
  }

  private async closeInstance(untouched: boolean): Promise<void> {
    // An instance that refuses this writes nothing anyway.
    if (untouched) await this.writer.connection.run("PRAGMA disable_checkpoint_on_shutdown").catch(() => {});
    for (const connection of [...this.idle.splice(0), this.writer.connection]) connection.closeSync();
    this.instance.closeSync();
  }

  /** Notes what an error says of the store. @returns the error to give. */
  private diagnose(error: unknown): unknown {
    if (isFatal(error) && this.fatal?.reopened !== false) {
      this.fatal = { error, at: performance.now(), reopened: false };
    }
    const damage = damageIn(error, storePath(this.folder));
    this.damage ??= damage;
    return damage ?? error;
  }

  private async usable(): Promise<void> {
    if (this.fatal?.reopened === false) await this.writes.run(() => this.reopen());
  }

  /** To be called in a write's turn. What was committed is in the file and its log. */
  private async reopen(): Promise<void> {
    if (!this.fatal || this.fatal.reopened) return;
    await this.userQueries.stopAll(messageOf(this.fatal.error));
    await Promise.allSettled(this.running);
    await this.closeInstance(true);
    this.instance = await openDuckDb(this.folder, this.memory);
    this.writer = new DuckDbWriter(await connect(this.instance), this.memory, this.spans);
    this.userQueries = new UserQueries(this.instance);
    await createViews(this.writer.connection, this.views);
    this.fatal.reopened = true;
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
      await this.usable();
      const connection = await this.instance.connect();
      return await this.threads.atMost(1, () => this.memory.forCopying(connection, work))
        .finally(() => connection.closeSync());
    });
  }

  private async rewriteFile(): Promise<void> {
    this.writer.reset();
    const connection = await this.instance.connect();
    await copyAfresh(connection, this.folder).then((swap) => this.alone(swap)).finally(() => connection.closeSync());
  }

  /** Frees the descriptions of row groups during an import or a flood, which would otherwise pile them up. */
  private async shedRowGroups(): Promise<void> {
    if (this.writer.appended < ROWS_PER_ATTACHMENT || this.userQueries.busy || this.memory.isCopying) return;
    await this.reattach(() => Promise.resolve());
  }

  /** To be called in a write's turn. */
  private async reattach(meanwhile: (connection: DuckDBConnection) => Promise<void>): Promise<void> {
    const connection = await this.instance.connect();
    const detach = (): Promise<void> => whileDetached(connection, this.folder, () => meanwhile(connection));
    await this.userQueries.without(() => this.alone(detach), CROWDING).finally(() => connection.closeSync());
  }

  /** Runs `work` in a write's turn with no report beside it. */
  private async alone(work: () => Promise<void>): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.attached = promise;
    await Promise.allSettled([...this.running]);
    this.writer.letGo();
    await work().finally(resolve);
  }

  private async withConnection<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    await this.usable();
    const result = (async () => {
      await this.attached;
      const connection = this.idle.pop() ?? await connect(this.instance);
      return await work(connection).finally(() => this.idle.push(connection));
    })().finally(() => this.running.delete(result));
    this.running.add(result);
    return await result.catch((error) => Promise.reject(this.diagnose(error)));
  }
}

async function createViews(connection: DuckDBConnection, views: Record<string, Sql>): Promise<void> {
  for (const [name, definition] of Object.entries(views)) {
    await query(connection, sql`CREATE OR REPLACE VIEW memory.main.${identifier(name)} AS ${definition}`);
  }
}

async function inTransaction<Result>(
  connection: DuckDBConnection,
  work: () => Promise<Result>,
  commit = (): Promise<unknown> => connection.run("COMMIT"),
): Promise<Result> {
  await connection.run("BEGIN");
  const result = await work().catch(async (error) => {
    // After a fatal error this fails too, and says less.
    await connection.run("ROLLBACK").catch(() => {});
    throw error;
  });
  await commit();
  return result;
}
