import * as fc from "fast-check";

/** Values that parsers and stores get wrong. */
const AWKWARD = [
  ...[null, true, [], {}, [null], [[]], { type: null }, { length: 1e9 }, { toString: null }],
  ...[0, -1, 0.5, 2 ** 31, 2 ** 53 - 1, 1e308, -1e308],
  ...["", " ", "\0", "a\0b", "\ud83d", "x\udc00", "__proto__", "constructor", "'); --", "../..", "/", "1e999"],
  ...["0000-01-01T00:00:00Z", "+275760-09-13T00:00:00Z", "x".repeat(70_000), " ".repeat(70_000), "((".repeat(20_000)],
];

/** Replaced in the text, since `JSON.stringify` could not write it. */
const NESTED = "<nested>";
const DEEP = "[".repeat(20_000) + "]".repeat(20_000);

type Path = string[];

function pathsIn(value: unknown, path: Path = []): Path[] {
  const inner = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return inner.flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

const edit = fc.tuple(
  fc.noBias(fc.nat()),
  fc.oneof({ weight: 5, arbitrary: fc.noBias(fc.constantFrom(undefined, NESTED, ...AWKWARD)) }, fc.jsonValue()),
);

/** The JSON text of a real record, with a few of its fields gone or changed. */
export function damaged(record: unknown): fc.Arbitrary<string> {
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = structuredClone(record);
    for (const [choice, value] of edits) {
      const paths = pathsIn(copy);
      const path = paths[choice % paths.length] ?? ["x"];
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)!] = structuredClone(value);
    }
    return JSON.stringify(copy).replaceAll(`"${NESTED}"`, DEEP);
  });
}

const anyValue = fc.noBias(fc.constantFrom(...AWKWARD, NESTED)).map((value) => {
  if (typeof value === "number") return Number.isSafeInteger(value) ? { intValue: value } : { doubleValue: value };
  if (value === NESTED) return { stringValue: DEEP };
  return value === null ? {} : { stringValue: typeof value === "string" ? value : JSON.stringify(value) };
});

/** An OTLP export that is still valid, with about one in ten of its attributes changed. */
export function withDamagedAttributes(body: object): fc.Arbitrary<object> {
  const changes = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constant(undefined) }, anyValue), {
    minLength: 997,
    maxLength: 997,
  });
  return changes.map((values) => {
    let next = 0;
    return JSON.parse(JSON.stringify(body), (key, value) => key === "value" && values[next++ % values.length] || value);
  });
}
