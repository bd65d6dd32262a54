import { digest } from "../../shared/digest.ts";
import { nanosToMillis } from "../../shared/telemetry.ts";
import type { Reader, Writer } from "../engine.ts";
import { sql } from "../sql.ts";
import type { RowOf } from "../table.ts";
import { forgotten } from "../tables.ts";

export type Tombstone = RowOf<typeof forgotten>;

/**
 * - `id`: a session or a trace, for good.
 * - `fork`: a session whose copy of its parent's history is forgotten.
 * - `briefing`: the short name under which later sessions were told of a forgotten one.
 * - `project`, `time`: what happened in that project, or anywhere, before the tombstone's `ts`.
 */
type Kind = (typeof LASTING)[number] | "project" | "time";

/** These name a thing, not a time, and so hold on any machine. */
export const LASTING = ["id", "fork", "briefing"] as const;

/** In a context block, what comes before the start of the previous session's id. */
export const BRIEFING_LABEL = "previous_session: ";

/** An event or a row. */
export interface Recorded {
  ts: number | bigint;
  sessionId?: string;
  conversationId?: string;
  traceId?: string;
  project?: string | { key: string };
  projectKey?: string;
  inherited?: boolean;
  origin?: string;
  /** Of advice. */
  text?: string;
  author?: string;
  content?: string;
}

/** Another machine that shares the store may forget something too. */
const FRESH_MS = 60_000;

/** An id this long is random, and so names one thing in whichever field it stands. */
export const UNIQUE_ID_CHARS = 32;

/** A session's id, and the agent's own name for it where ours has a prefix. */
export function namesOf(sessionId: string): string[] {
  const own = sessionId.slice(sessionId.lastIndexOf(":") + 1);
  return own !== sessionId && own.length >= UNIQUE_ID_CHARS ? [sessionId, own] : [sessionId];
}

/** What was forgotten, so that it is not stored again. Names are kept only as digests. */
export class Tombstones {
  /** How long anything is kept. */
  ttlMs = Infinity;
  readonly #loadedAt = performance.now();
  readonly #times = new Map<string, number>();
  /** Hashing for every row would slow an import, and neighbouring rows share their names. */
  readonly #digests = new Map<string, string>();

  /** @param onlyHost is set if other machines share the store: a cut-off in time then holds for this one's rows alone. */
  private constructor(private readonly host: string, readonly onlyHost?: string) {}

  static async load(reader: Reader, host: string, isShared: boolean): Promise<Tombstones> {
    const tombstones = new Tombstones(host, isShared ? host : undefined);
    for (const row of await reader.query<Tombstone>(sql`SELECT * FROM ${forgotten}`)) {
      if (!isShared || row.kind !== "time" || row.host === host) tombstones.#note(row);
    }
    return tombstones;
  }

  get areFresh(): boolean {
    return performance.now() - this.#loadedAt < FRESH_MS;
  }

  get coverNothing(): boolean {
    return this.#times.size === 0 && this.ttlMs === Infinity;
  }

  /** Nothing earlier is kept. */
  get horizon(): number {
    return Math.max(this.#timeOf("time", "") ?? -Infinity, Date.now() - this.ttlMs);
  }

  has(kind: (typeof LASTING)[number], id: string | undefined): boolean {
    return id !== undefined && namesOf(id).some((name) => this.#timeOf(kind, name) !== undefined);
  }

  coversProject(key: string | undefined, ts: number): boolean {
    return key !== undefined && ts <= (this.#timeOf("project", key) ?? -Infinity);
  }

  covers(item: Recorded): boolean {
    const { sessionId, conversationId, project } = item;
    const ts = typeof item.ts === "bigint" ? nanosToMillis(item.ts) : item.ts;
    const names = sessionId === undefined ? [conversationId, item.traceId] : [sessionId];
    if (ts < this.horizon || names.some((name) => this.has("id", name))) return true;
    const ourWords = item.author === "tma1" ? item.content : item.text;
    if (this.has("briefing", ourWords?.split(BRIEFING_LABEL)[1]?.split(" ")[0])) return true;
    if (item.inherited || item.origin === "copy") return this.has("fork", sessionId);
    return this.coversProject(typeof project === "object" ? project.key : item.projectKey, ts);
  }

  set(writer: Writer, kind: Kind, names: Iterable<string>, ts = Date.now()): Promise<void> {
    const { host } = this;
    return this.adopt(writer, [...names].map((name) => ({ ts, host, kind, mark: digest(name) })));
  }

  async adopt(writer: Writer, rows: Tombstone[]): Promise<void> {
    await writer.append(forgotten, rows.filter((row) => this.#note(row)));
  }

  /** @returns whether it covers anything new. */
  #note({ kind, mark, ts }: Tombstone): boolean {
    const known = this.#times.get(kind + mark);
    if (known !== undefined && (known >= ts || LASTING.some((lasting) => lasting === kind))) return false;
    this.#times.set(kind + mark, ts);
    return true;
  }

  #timeOf(kind: Kind, name: string): number | undefined {
    if (this.#digests.size > 10_000) this.#digests.clear();
    return this.#times.get(kind + this.#digests.getOrInsertComputed(name, digest));
  }
}
