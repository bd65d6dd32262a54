import type { Span } from "../engine.ts";
import { type Sql, sql } from "../sql.ts";
import type { Table } from "../table.ts";

/** With more than this in a table, the spans would cost more memory than they are worth. */
const MAX_SESSIONS = 100_000;

interface TableSpans {
  bySession: Map<string, Span>;
  isWhole: boolean;
}

/**
 * When each session has rows in a table. Ids are random, so the engine looks for a session in every row group unless it
 * is told the times too. All rows of a table must pass through `added`.
 */
export class SessionSpans {
  readonly #byTable = new Map<Table, TableSpans | undefined>();

  /** @param read must see every row that `added` was given before the call. */
  constructor(private readonly read: (statement: Sql) => Promise<(Span & { sessionId: string })[]>) {}

  /** Gives nothing until the table has been read, which the first call starts. */
  of(table: Table, sessionIds: readonly string[]): Span | undefined {
    if (!this.#byTable.has(table)) this.#load(table).catch(() => this.#byTable.delete(table));
    const spans = this.#byTable.get(table);
    const known = spans?.isWhole ? sessionIds.flatMap((id) => spans.bySession.get(id.toWellFormed()) ?? []) : [];
    return known.length === 0 ? undefined : known.reduce(covering);
  }

  added(table: Table, rows: readonly object[]): void {
    if (!this.#byTable.get(table)) return;
    for (const { sessionId, ts } of rows as { sessionId: string; ts: number }[]) {
      this.#widen(table, sessionId.toWellFormed(), { earliest: Math.floor(ts), latest: Math.ceil(ts) });
    }
  }

  async #load(table: Table): Promise<void> {
    const spans = { bySession: new Map(), isWhole: false };
    this.#byTable.set(table, spans);
    const stored = await this.read(sql`
      SELECT session_id, min(ts) AS earliest, max(ts) AS latest FROM ${table}
      GROUP BY session_id LIMIT ${MAX_SESSIONS + 1}`);
    for (const { sessionId, ...span } of stored) this.#widen(table, sessionId, span);
    spans.isWhole = true;
  }

  #widen(table: Table, sessionId: string, span: Span): void {
    const bySession = this.#byTable.get(table)?.bySession;
    if (!bySession) return;
    bySession.set(sessionId, covering(span, bySession.get(sessionId) ?? span));
    if (bySession.size > MAX_SESSIONS) this.#byTable.set(table, undefined);
  }
}

function covering(a: Span, b: Span): Span {
  return { earliest: Math.min(a.earliest, b.earliest), latest: Math.max(a.latest, b.latest) };
}
