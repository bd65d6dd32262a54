/** Everything that the two engines spell differently. All other SQL is written once, in what they share. */
import { type EngineName, join, raw, Sql, sql } from "./sql.ts";

function perEngine(spellings: Record<EngineName, () => Sql>): Sql {
  return new Sql([(engine) => spellings[engine]()]);
}

export function isIn(expression: Sql, values: Iterable<string>): Sql {
  const list = [...new Set(values)];
  const spelledOut = (): Sql => sql`${expression} IN (${join(list.map((value) => sql`${value}`))})`;
  if (list.length === 0) return raw("FALSE");
  return perEngine({
    // A short list prunes row groups; a long one is quicker to plan as one value.
    duckdb: () => list.length <= 8 ? spelledOut() : sql`${expression} IN (SELECT unnest(${list}))`,
    greptimedb: spelledOut,
  });
}

/** The query for those of `rows` whose column `key` has a value that it has in none of `others`. */
export function unmatched(rows: Sql, others: Sql, key: Sql): Sql {
  return perEngine({
    duckdb: () =>
      sql`SELECT * FROM (${rows}) kept WHERE NOT EXISTS (SELECT 1 FROM (${others}) other WHERE other.${key} = kept.${key})`,
    // GreptimeDB stores a view as a Substrait plan, which it cannot make of EXISTS.
    greptimedb: () =>
      sql`SELECT kept.* FROM (${rows}) kept LEFT JOIN (SELECT ${key} AS other_key FROM (${others}) other) other_keys
        ON other_key = kept.${key} WHERE other_key IS NULL`,
  });
}

/** A `time` column as a number. */
export function epochMs(time: Sql): Sql {
  return perEngine({ duckdb: () => sql`epoch_ms(${time})`, greptimedb: () => sql`CAST(${time} AS BIGINT)` });
}

/** An aggregate: `value` in the row where `order` is greatest, even if it is NULL there. */
export function valueAtMax(value: Sql, order: Sql): Sql {
  return perEngine({
    duckdb: () => sql`arg_max_null(${value}, ${order})`,
    greptimedb: () => sql`last_value(${value} ORDER BY ${order})`,
  });
}

const SHARES = [0.5, 0.95] as const;

/** An aggregate: the value that `share` of the others lie below. */
export function percentile(value: Sql, share: (typeof SHARES)[number]): Sql {
  return perEngine({
    // Asked for as one list, the percentiles of a value share the work.
    duckdb: () => sql`quantile_cont(${value}, [${raw(SHARES.join())}])[${raw(String(SHARES.indexOf(share) + 1))}]`,
    greptimedb: () => sql`percentile_cont(CAST(${value} AS DOUBLE), ${raw(String(share))})`,
  });
}

/** A `nanos` column as decimal text, since a number would round it. */
export function exactNanos(time: Sql): Sql {
  const count = perEngine({ duckdb: () => sql`epoch_ns(${time})`, greptimedb: () => sql`CAST(${time} AS BIGINT)` });
  return sql`CAST(${count} AS TEXT)`;
}
