/** Schemas for the fields that every agent's formats have. A record with a bad required field is skipped whole. */
import * as v from "valibot";

const LAST_TIME = Date.UTC(2200, 0);
const MAX_ID_CHARS = 512;

/** A field that may be absent. A value of another shape counts as absent, so that it costs only itself. */
export function maybe<Schema extends v.GenericSchema>(
  schema: Schema,
): v.SchemaWithFallback<v.OptionalSchema<Schema, undefined>, undefined> {
  return v.fallback(v.optional(schema), undefined);
}

/** Half a character would not come back from the store as it went in, and so would never match again. */
export const id = v.pipe(v.string(), v.regex(/^[^\0\ud800-\udfff]+$/u, "Expected an id"), v.maxLength(MAX_ID_CHARS));

/** Text that says something: an empty string counts as absent. */
export const maybeText = maybe(v.pipe(v.string(), v.nonEmpty()));

/** A count or a duration, which some sources write as text. */
export const amount = v.pipe(
  v.union([v.number(), v.pipe(v.string(), v.decimal(), v.transform(Number))]),
  v.minValue(0),
  v.maxValue(Number.MAX_SAFE_INTEGER),
  v.transform(Math.round),
);

/** A token count that a source leaves out when it is 0. */
export const amountOrZero = v.nullish(amount, 0);

/** Such as an exit code, which may be negative. */
export const integer = v.pipe(v.number(), v.safeInteger());

/** RFC 3339 text or epoch milliseconds, as epoch milliseconds. */
export const time = v.pipe(
  v.union([v.number(), v.pipe(v.string(), v.transform(Date.parse))]),
  v.number(),
  v.minValue(0),
  v.maxValue(LAST_TIME),
  v.transform(Math.floor),
);
