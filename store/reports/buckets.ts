import { UserError } from "../../shared/errors.ts";
import { epochMs } from "../dialect.ts";
import { join, raw, type Sql, sql } from "../sql.ts";

const MAX_EDGES = 2000;

/**
 * The index of the bucket that `time` lies in. `edges` are where each begins, then where the last one ends, so a caller
 * can cut at its own local midnights. A time outside them counts to the nearest bucket.
 *
 * @throws {UserError} unless the edges are rising times.
 */
export function bucketOf(time: Sql, edges: readonly number[]): Sql {
  const rising = edges.every((edge, at) => Number.isSafeInteger(edge) && edge > (edges[at - 1] ?? -1));
  if (!rising || edges.length < 2 || edges.length > MAX_EDGES) {
    throw new UserError(`The edges must be 2 to ${MAX_EDGES} rising times, in whole epoch milliseconds.`);
  }
  // Buckets are nearly all of one length, so each run of equal ones is one division.
  const ms = epochMs(time);
  const lengthAt = (at: number): number => edges[at + 1]! - edges[at]!;
  const runs = edges.slice(0, -1).flatMap((start, at) =>
    at > 0 && lengthAt(at) === lengthAt(at - 1) ? [] : sql`
      WHEN ${ms} >= ${literal(start)}
      THEN ${literal(at)} + floor(CAST(${ms} - ${literal(start)} AS DOUBLE) / ${literal(lengthAt(at))})`
  );
  const beyond = sql`WHEN ${ms} >= ${literal(edges.at(-1)!)} THEN ${literal(edges.length - 2)}`;
  return sql`CAST(CASE ${beyond} ${join(runs.reverse(), " ")} ELSE 0 END AS INTEGER)`;
}

function literal(whole: number): Sql {
  return raw(String(whole));
}
