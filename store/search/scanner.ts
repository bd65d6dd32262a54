import type { Reader } from "../engine.ts";
import { rowsMatching } from "../reports/filter.ts";
import { inScope, type Scope } from "../reports/sessions/heads.ts";
import { allOf, type Sql, sql } from "../sql.ts";
import { sessions } from "../tables.ts";
import { type DescribedKey, inSessions, messageKeys } from "./messages.ts";
import { gradeOf } from "./rank.ts";
import type { Period } from "./search_index.ts";

const MAX_PIECES = 4;

/** Goes through the stored text for what the index cannot tell. It may name messages that do not match. */
export class Scanner {
  readonly #mayMatch: Sql;
  #all?: Map<string, DescribedKey[]>;

  constructor(private readonly reader: Reader, terms: readonly string[], period: Period) {
    const pieces = terms.flatMap(reliablePieces);
    const holds = pieces.sort((a, b) => b.length - a.length).slice(0, MAX_PIECES)
      .map((piece) => sql`strpos(${/\p{Cased}/u.test(piece) ? sql`lower(content)` : sql`content`}, ${piece}) > 0`);
    // Naming a second column keeps the engine from unpacking all text to try this condition first.
    this.#mayMatch = allOf(rowsMatching(period, "m"), sql`(${allOf(...holds)}) OR message_id = ''`);
  }

  get hasScannedAll(): boolean {
    return this.#all !== undefined;
  }

  /** The most telling first. */
  async candidatesIn(sessionIds: string[]): Promise<DescribedKey[]> {
    const keys = this.#all
      ? sessionIds.flatMap((sessionId) => this.#all!.get(sessionId) ?? [])
      : await messageKeys(this.reader, allOf(inSessions(sessionIds), this.#mayMatch));
    return keys.sort((a, b) => gradeOf(b, 0) - gradeOf(a, 0));
  }

  /** Scans the whole scope, once. @returns the candidates by session. */
  async scanAll(scope: Scope): Promise<ReadonlyMap<string, DescribedKey[]>> {
    const inside = sql`session_id IN (SELECT s.session_id FROM ${sessions} s WHERE ${inScope(scope)})`;
    return this.#all ??= Map.groupBy(
      await messageKeys(this.reader, allOf(inside, this.#mayMatch)),
      ({ sessionId }) => sessionId,
    );
  }
}

/** Leaves out what a stored text may spell otherwise: white space, what JSON escapes, and letters with two forms. */
function reliablePieces(term: string): string[] {
  const mark = (char: string): string =>
    char.normalize("NFD") === char && !/[\p{Cc}\p{M}"\\σ]/u.test(char) ? char : " ";
  return Array.from(term, mark).join("").split(" ").filter((piece) => piece !== "");
}
