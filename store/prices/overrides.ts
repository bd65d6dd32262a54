/** The user's own prices, as `prices.json` in the data folder holds them. */
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { messageOf, UserError } from "../../shared/errors.ts";
import type { Purchase, Rates } from "./rates.ts";

const NOT_AN_AMOUNT = "must be a number, 0 or more";
const amount = v.pipe(v.number(NOT_AN_AMOUNT), v.finite(NOT_AN_AMOUNT), v.minValue(0, NOT_AN_AMOUNT));
const NOT_A_DATE = "must be a date such as 2026-03-08";

const Price = v.strictObject(
  {
    input: amount,
    output: amount,
    cache_read: v.optional(amount),
    cache_write: v.optional(amount),
    cache_write_1h: v.optional(amount),
    from: v.optional(v.pipe(v.string(NOT_A_DATE), v.check(isDate, NOT_A_DATE), v.transform(Date.parse))),
    above_tokens: v.optional(amount),
    service_tier: v.optional(v.string("must be text")),
  },
  ({ expected }) => {
    if (expected === "Object") return "must be a price, a list of prices, or another model's name";
    return expected === "never" ? "is not a known field" : "is missing";
  },
);
type Price = v.InferOutput<typeof Price>;

const File = v.record(
  v.string(),
  v.lazy((entry) => typeof entry === "string" ? v.string() : Array.isArray(entry) ? v.array(Price) : Price),
  "must be an object with a field for each model",
);

/** By model name in lower case: its prices, or the name of the model that it is priced as. */
export type Overrides = ReadonlyMap<string, string | Price[]>;

/** @returns the file's text, which is empty if there is no file, or why it cannot be read. */
export function readPriceFile(path: string): string | UserError {
  try {
    return new TextDecoder().decode(Deno.readFileSync(path));
  } catch (error) {
    return error instanceof Deno.errors.NotFound ? "" : new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** @throws {UserError} saying what is wrong and where. `path` is only for that. */
export function parseOverrides(text: string, path: string): Overrides {
  const errors: ParseError[] = [];
  let json;
  try {
    json = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  } catch {
    throw new UserError(`${path} is nested too deeply.`);
  }
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new UserError(`${path} is not valid JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`);
  }
  const result = v.safeParse(File, Array.isArray(json) ? null : json);
  if (!result.success) {
    const [issue] = result.issues;
    const field = v.getDotPath(issue);
    throw new UserError(`${field === null ? path : `"${field}" in ${path}`} ${issue.message}.`);
  }
  const entries = Object.entries(result.output);
  return new Map(entries.map(([model, own]) => [model.toLowerCase(), typeof own === "string" ? own : [own].flat()]));
}

/** The rates of the last of `prices` whose conditions the purchase meets. */
export function ownRates(prices: readonly Price[], { ts, allInput, serviceTier }: Purchase): Rates | undefined {
  const price = prices.findLast(({ from = 0, above_tokens = -1, service_tier = serviceTier }) =>
    ts >= from && allInput > above_tokens && service_tier === serviceTier
  );
  if (!price) return undefined;
  const { input, output, cache_read = input / 10, cache_write = input * 1.25, cache_write_1h = input * 2 } = price;
  const cache = { cacheRead: cache_read, cacheWrite: cache_write, cacheWrite1h: cache_write_1h };
  return { input, ...cache, output, reasoning: output, perCall: 0 };
}

/** `Date.parse` alone takes 31 February for a day in March. */
function isDate(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}
