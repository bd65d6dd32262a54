import type { DatabaseSync } from "node:sqlite";
import type { Query } from "../query.ts";
import { relevanceOf, WEIGHTS } from "../rank.ts";
import type { Leads, MessageKey, Period } from "../search_index.ts";
import { expressionOf } from "./expression.ts";
import { IDS_PER_MESSAGE, IDS_PER_SESSION, idsOf, type IndexedSession, rowsOf, useIndex } from "./file.ts";

/** Past this many hits the terms are common, and where they stand tells too little for what it costs. */
const MAX_WEIGHED_BY_CLOSENESS = 10_000;

/** `SearchIndex.find` on the file at `path`. @throws if the file is missing or damaged. */
export function findLeads(path: string, query: Query, period: Period): Leads | undefined {
  return useIndex(path, "read", (db) => {
    const expression = expressionOf(db, query);
    if (!expression) return undefined;
    const all = matching(db, expression.match);
    const close = new Set(
      expression.close && all.length <= MAX_WEIGHED_BY_CLOSENESS ? matching(db, expression.close) : [],
    );
    const weightOf = (id: number): number => WEIGHTS[id % IDS_PER_MESSAGE]! * (close.size > 0 && close.has(id) ? 2 : 1);

    const byNumber = bySession(all);
    const hits = new Map<string, number[]>();
    const sessions = sessionsNumbered(db, [...byNumber.keys()], period).flatMap((session) => {
      const ids = inPeriod(db, session, byNumber.get(session.number)!, period);
      if (ids.length === 0) return [];
      hits.set(session.sessionId, ids);
      let greatest = 0, sum = 0;
      for (const id of ids) {
        const weight = weightOf(id);
        greatest = Math.max(greatest, weight);
        sum += weight;
      }
      return {
        sessionId: session.sessionId,
        count: ids.length,
        relevance: relevanceOf(greatest, sum, session.messages),
      };
    });

    const best = (sessionIds: string[], count: number): MessageKey[] =>
      useIndex(path, "read", (db) => {
        const lookUp = db.prepare("SELECT messageId, ts FROM messages WHERE id = ?");
        return sessionIds.flatMap((sessionId) =>
          [...Map.groupBy(hits.get(sessionId)!.toReversed(), weightOf)].sort(([a], [b]) => b - a)
            .flatMap(([, ids]) => ids.slice(0, count)).slice(0, count)
            .flatMap((id) => lookUp.all(id).map((row) => ({ ...row, sessionId }) as MessageKey))
        );
      });
    return { sessions, exact: expression.exact, best: (...args) => Promise.try(best, ...args) };
  });
}

/** In ascending order. One text crosses into JavaScript far quicker than a row for each. */
function matching(db: DatabaseSync, match: string): number[] {
  const { ids } = db.prepare("SELECT group_concat(rowid) AS ids FROM texts WHERE texts MATCH ?").get(match)!;
  return JSON.parse(`[${ids ?? ""}]`);
}

function bySession(ids: number[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let from = 0, to = 0; from < ids.length; from = to) {
    const number = Math.floor(ids[from]! / IDS_PER_SESSION);
    while (to < ids.length && ids[to]! < (number + 1) * IDS_PER_SESSION) to++;
    groups.set(number, ids.slice(from, to));
  }
  return groups;
}

type Numbered = Omit<IndexedSession, "added" | "checksum">;

function sessionsNumbered(db: DatabaseSync, numbers: number[], { since, until }: Period): Numbered[] {
  return rowsOf(
    db,
    `SELECT number, sessionId, messages, firstTs, lastTs FROM sessions
      WHERE number IN (SELECT value FROM json_each(?)) AND lastTs >= ? AND firstTs < ?`,
    JSON.stringify(numbers),
    since || -Infinity,
    until || Infinity,
  );
}

function inPeriod(db: DatabaseSync, session: Numbered, ids: number[], period: Period): number[] {
  const [since, until] = [period.since || -Infinity, period.until || Infinity];
  if (session.firstTs >= since && session.lastTs < until) return ids;
  const { inside } = db.prepare(
    "SELECT group_concat(id) AS inside FROM messages WHERE id BETWEEN ? AND ? AND ts >= ? AND ts < ?",
  ).get(...idsOf(session), since, until)!;
  const wanted = new Set<number>(JSON.parse(`[${inside ?? ""}]`));
  return ids.filter((id) => wanted.has(id));
}
