import assert from "node:assert/strict";

/** A sum of fractions depends on its order, a cost is then rounded, and GreptimeDB interpolates to six places. */
const LEEWAY = { share: 1e-5, amount: 2e-8 };

/** Fails with the path of the first difference. */
export function assertAlike(actual: unknown, expected: unknown, what: string, path = ""): void {
  const message = () => `${what}: ${path} is ${Deno.inspect(actual)}, and on DuckDB ${Deno.inspect(expected)}`;
  if (typeof actual === "number" && typeof expected === "number" && !Object.is(actual, expected)) {
    const leeway = Number.isInteger(actual - expected)
      ? 0
      : LEEWAY.amount + LEEWAY.share * Math.min(Math.abs(expected), 1e4);
    if (!(Math.abs(actual - expected) <= leeway)) assert.fail(message());
  } else if (actual && expected && typeof actual === "object" && typeof expected === "object") {
    const [ours, theirs] = [entriesOf(actual), entriesOf(expected)];
    for (const key of new Set([...theirs.keys(), ...ours.keys()])) {
      assertAlike(ours.get(key), theirs.get(key), what, `${path}.${key}`);
    }
  } else if (!Object.is(actual, expected)) assert.fail(message());
}

function entriesOf(value: object): Map<unknown, unknown> {
  if (value instanceof Date) return new Map([["time", value.getTime()]]);
  return new Map(value instanceof Map || value instanceof Set ? value.entries() : Object.entries(value));
}
