import { type Filter, filter } from "./filter.ts";
import { bucketEdges } from "./period.ts";
import { type Data, useData } from "./use_data.ts";

/** An answer with the request that it belongs to, which the filter bar may since have left behind. */
export type Bucketed<Value, Extra = unknown> = Value & Extra & { edges: number[] };

/** Loads a report for the filter bar's period, cut into a chart's buckets. */
export function useBucketed<Value, Extra extends object>(
  load: (
    request: NoInfer<Extra> & { filter: Filter; edges: number[] },
    options: { signal: AbortSignal },
  ) => Promise<Value>,
  extra: Extra,
): Data<Bucketed<Value, Extra>> {
  const request = { ...extra, filter: filter.value, edges: bucketEdges(filter.value) };
  return useData(async (request, options) => ({ ...request, ...await load(request, options) }), request);
}

/** The sum of `figure` over the rows of each bucket. Where no row has one, it is undefined. */
export function perBucket<Row extends { bucket?: number }>(
  edges: readonly number[],
  rows: readonly Row[],
  figure: (row: Row) => number | undefined,
): (number | undefined)[] {
  const buckets = Map.groupBy(rows, ({ bucket }) => bucket);
  return edges.slice(1).map((_, bucket) => sumOf(buckets.get(bucket) ?? [], figure));
}

/** Undefined if no row has the figure. */
export function sumOf<Row>(rows: readonly Row[], figure: (row: Row) => number | undefined): number | undefined {
  const known = rows.flatMap((row) => figure(row) ?? []);
  return known.length === 0 ? undefined : known.reduce((sum, value) => sum + value);
}
