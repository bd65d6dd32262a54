import { ORIGINS } from "../perception/events.ts";
import type { Writer } from "./engine.ts";
import { sql } from "./sql.ts";
import type { Fields, Row, Table } from "./table.ts";

/**
 * Folds `parts` into the stored rows that share their keys, and rewrites those that changed.
 * `merge` must not depend on the order of its arguments, nor be moved by seeing a part again.
 *
 * @param superseded stored rows that the parts take the place of.
 */
export async function mergeRows<F extends Fields>(
  writer: Writer,
  table: Table<F>,
  parts: readonly Row<F>[],
  merge: (a: Row<F>, b: Row<F>) => Row<F>,
  superseded: readonly Row<F>[] = [],
): Promise<void> {
  if (parts.length === 0) return;
  const gone = new Set(superseded.map((row) => table.identityOf(row)));
  const found = (await storedRows(writer, table, parts)).filter((row) => !gone.has(table.identityOf(row)));
  const merged = new Map<string, Row<F>>();
  for (const part of [...found, ...parts]) {
    const key = table.keyOf(part);
    const earlier = merged.get(key);
    merged.set(key, earlier ? merge(earlier, part) : part);
  }
  await rewriteRows(writer, table, [...found, ...superseded], [...merged.values()]);
}

/** Those with the key of one of `rows`. */
async function storedRows<F extends Fields>(
  writer: Writer,
  table: Table<F>,
  rows: readonly Row<F>[],
): Promise<Row<F>[]> {
  const [field] = table.key;
  const valueOf = (row: Row<F>): string => Reflect.get(row, field) as string;
  const held = new Set(await writer.perhapsHeld(table, field, [...new Set(rows.map(valueOf))]));
  if (held.size === 0) return [];
  const where = table.withKeysOf(rows.filter((row) => held.has(valueOf(row))));
  return await writer.query(sql`SELECT * FROM ${table} WHERE ${where}`);
}

/**
 * Makes the stored rows `before` into `after`, and touches only those that differ. A key has two rows if an engine
 * without transactions failed in the middle of this, and then has one again.
 */
export async function rewriteRows<F extends Fields>(
  writer: Writer,
  table: Table<F>,
  before: readonly Row<F>[],
  after: readonly Row<F>[],
): Promise<void> {
  const outdated = Map.groupBy(before, (row) => table.keyOf(row));
  const changed = after.filter((row) => {
    const [old, twin] = outdated.get(table.keyOf(row)) ?? [];
    const same = old && !twin &&
      table.columns.every(({ field }) => Reflect.get(old, field) === Reflect.get(row, field));
    if (same) outdated.delete(table.keyOf(row));
    return !same;
  });
  await writer.replace(table, [...outdated.values()].flat(), changed);
}

/** Sorts the best account first: the better origin, then the earlier, then by session so that no tie is left. */
export function byAuthority(a: Account, b: Account): number {
  return rank(a) - rank(b) || a.ts - b.ts || compare(a.sessionId, b.sessionId);
}

interface Account {
  origin: string;
  ts: number;
  sessionId: string;
}

function rank({ origin }: Account): number {
  return (ORIGINS as readonly string[]).indexOf(origin);
}

export function compare(a = "", b = ""): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** `preferred`, with what it lacks taken from `other`. */
export function filledFrom<Value extends object>(preferred: Value, other: Value): Value {
  const filled = { ...other };
  for (const field in preferred) if (preferred[field] !== undefined) filled[field] = preferred[field];
  return filled;
}
