import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { compare } from "../merge_rows.ts";
import { inScope, type Scope, selectHeads, type SessionHead } from "../reports/sessions/heads.ts";
import { allOf, sql } from "../sql.ts";
import { sessions } from "../tables.ts";
import { confirm, type Hits } from "./confirm.ts";
import { type MatchMode, parseTerms } from "./query.ts";
import { withRecency } from "./rank.ts";
import { Scanner } from "./scanner.ts";
import type { Lead, Leads, SearchIndex } from "./search_index.ts";

const MAX_BATCH = 400;
const MIN_WORTH_A_SCAN = 80;
/** To name more sessions than this in a statement takes longer than to list them all. */
const MAX_NAMED = 1000;

export interface SearchRequest {
  query: string;
  scope: Scope;
  offset: number;
  limit: number;
  snippetLimit: number;
}

export interface SearchResult {
  matchMode: MatchMode;
  /** Best first. */
  sessions: (Hits & { head?: SessionHead })[];
  hasMore: boolean;
}

/**
 * Finds the sessions in which one message holds all of the query: as whole words, or else anywhere.
 *
 * @throws {UserError} for a query that is empty or too long.
 */
export async function search(reader: Reader, index: SearchIndex, request: SearchRequest): Promise<SearchResult> {
  const { scope, offset, limit, snippetLimit } = request;
  const terms = parseTerms(request.query);
  const period = { since: scope.since, until: scope.until };
  const scanner = new Scanner(reader, terms, period);

  async function pass(mode: MatchMode): Promise<{ hits: Hits[]; unexamined: number }> {
    const query = { terms, mode };
    const found = await index.find(query, period);
    const ageOf = await agesInScope(reader, scope, found?.sessions);
    const leads = found ?? everywhere([...ageOf.keys()]);
    let ranked = leads.sessions.filter(({ sessionId }) => ageOf.has(sessionId))
      .map((lead) => ({ ...lead, score: withRecency(lead.relevance, ageOf.get(lead.sessionId)!) }))
      .sort((a, b) =>
        b.score - a.score || ageOf.get(a.sessionId)! - ageOf.get(b.sessionId)! || compare(a.sessionId, b.sessionId)
      );
    const hits: Hits[] = [];
    for (let size = offset + limit; ranked.length > 0 && hits.length < offset + limit; size *= 2) {
      // After two rounds that fell short, matches are rare among the leads, and one scan of them all is quicker.
      const isRare = size > 2 * (offset + limit) && ranked.length > MIN_WORTH_A_SCAN;
      if (!leads.exact && (isRare || scanner.hasScannedAll)) {
        const promising = await scanner.scanAll(scope);
        ranked = ranked.filter(({ sessionId }) => promising.has(sessionId));
      }
      const batch = ranked.splice(0, Math.min(size, MAX_BATCH));
      hits.push(...await confirm(reader, batch, { query, scanner, leads, snippetLimit }));
    }
    return { hits, unexamined: ranked.length };
  }

  const byWords = await pass("term");
  const matchMode = byWords.hits.length > 0 ? "term" : "substring";
  const { hits, unexamined } = matchMode === "term" ? byWords : await pass(matchMode);
  const page = hits.slice(offset, offset + limit);
  const heads = await reader.query<SessionHead>(
    sql`${selectHeads} WHERE ${isIn(sql`s.session_id`, page.map(({ sessionId }) => sessionId))}`,
  );
  return {
    matchMode,
    sessions: page.map((one) => ({ ...one, head: heads.find(({ sessionId }) => sessionId === one.sessionId) })),
    hasMore: hits.length + unexamined > offset + limit,
  };
}

async function agesInScope(reader: Reader, scope: Scope, leads?: Lead[]): Promise<Map<string, number>> {
  if (leads?.length === 0) return new Map();
  const few = leads && leads.length <= MAX_NAMED && isIn(sql`s.session_id`, leads.map(({ sessionId }) => sessionId));
  const rows = await reader.query<{ sessionId: string; endedAt: number }>(
    sql`SELECT s.session_id, s.ended_at FROM ${sessions} s WHERE ${allOf(inScope(scope), few)}`,
  );
  const now = Date.now();
  return new Map(rows.map(({ sessionId, endedAt }) => [sessionId, now - endedAt]));
}

/** With nothing to go by, every session is scanned, the most recent first. */
function everywhere(sessionIds: string[]): Leads {
  return {
    sessions: sessionIds.map((sessionId) => ({ sessionId, count: Infinity, relevance: 1 })),
    exact: false,
    best: () => Promise.resolve([]),
  };
}
