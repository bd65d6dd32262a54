/**
 * Search on GreptimeDB's FULLTEXT index. That index takes `a_b`, or a word after `\n` in JSON, for one token, and would
 * pass over messages that match. So it is built on a column of each message's words as search itself tells them apart.
 * In a table that allows DELETE, the index prunes only a file that overlaps no other in time; the rest is scanned.
 */
import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { rowsMatching } from "../reports/filter.ts";
import { searchable } from "../search/messages.ts";
import type { Query } from "../search/query.ts";
import { gradeOf, relevanceOf, WEIGHTS } from "../search/rank.ts";
import type { Leads, MessageKey, Period } from "../search/search_index.ts";
import { foldCase, readableText, wordsOf } from "../search/text.ts";
import { allOf, sql } from "../sql.ts";
import type { RowOf } from "../table.ts";
import { messageBlocks } from "../tables.ts";

/** The longest say the most, and each is a condition. */
const MAX_WORDS = 16;

/** Each word stands between two spaces. */
export function searchColumns(block: RowOf<typeof messageBlocks>): { words: string; grade: number } {
  const text = readableText(block);
  return { words: ` ${[...new Set(wordsOf(foldCase(text)))].join(" ")} `, grade: gradeOf(block, text.length) };
}

/** `SearchIndex.find`. A message can be found as soon as it is stored, from every machine. */
export async function findByFulltext(
  reader: Reader,
  { terms, mode }: Query,
  period: Period,
): Promise<Leads | undefined> {
  const words = [...new Set(terms.flatMap(wordsOf))].sort((a, b) => b.length - a.length).slice(0, MAX_WORDS);
  if (words.length === 0) return undefined;
  const matching = sql`${searchable} m WHERE ${
    allOf(
      rowsMatching(period, "m"),
      ...words.map((word) =>
        mode === "term"
          ? sql`matches_term(words, ${word}) AND strpos(words, ${` ${word} `}) > 0`
          : sql`strpos(words, ${word}) > 0`
      ),
    )
  }`;
  const hits = await reader.query<{ sessionId: string; grade: number; hits: number; messages: number }>(sql`
    SELECT found.session_id, found.grade, found.hits, sizes.messages
    FROM (SELECT session_id, grade, count(*) AS hits FROM ${matching} GROUP BY session_id, grade) found
    JOIN (SELECT session_id, count(*) AS messages FROM ${messageBlocks} GROUP BY session_id) sizes
      ON sizes.session_id = found.session_id`);

  return {
    sessions: [...Map.groupBy(hits, ({ sessionId }) => sessionId)].map(([sessionId, grades]) => ({
      sessionId,
      count: grades.reduce((count, { hits }) => count + hits, 0),
      relevance: relevanceOf(
        Math.max(...grades.map(({ grade }) => WEIGHTS[grade]!)),
        grades.reduce((sum, { grade, hits }) => sum + WEIGHTS[grade]! * hits, 0),
        grades[0]!.messages,
      ),
    })),
    exact: terms.every((term) => words.includes(term)),
    best: (sessionIds, count) =>
      reader.query<MessageKey>(sql`
        SELECT session_id, message_id, ts FROM (
          SELECT session_id, message_id, ts,
            row_number() OVER (PARTITION BY session_id ORDER BY grade DESC, ts DESC, message_id) AS place
          FROM ${matching} AND ${isIn(sql`session_id`, sessionIds)}
        ) ranked WHERE place <= ${count} ORDER BY place`),
  };
}
