/** The part of a histogram's point that says where its values lay. A number that JSON lacks is stored as text. */
interface Detail {
  bounds?: (number | string)[];
  bucketCounts?: number[];
  scale?: number;
  zeroCount?: number;
  positive?: { offset: number; bucketCounts: number[] };
  negative?: { offset: number; bucketCounts: number[] };
  min?: number | string;
  max?: number | string;
}

type Bin = [from: number, to: number, count: number];

/** Histogram points added up, whatever their bounds. Values are taken to be spread evenly within a bin. */
export class Distribution {
  readonly #bins = new Map<string, Bin>();
  #least = Infinity;
  #most = -Infinity;

  /** @param earlier the point before it in a cumulative series, whose values it repeats. */
  add(detail: string, earlier?: string): void {
    const point: Detail = JSON.parse(detail);
    this.#count(point, 1);
    if (earlier) this.#count(JSON.parse(earlier), -1);
    this.#least = Math.min(this.#least, Number(point.min ?? -Infinity));
    this.#most = Math.max(this.#most, Number(point.max ?? Infinity));
  }

  /** The value that `share` of all lie below, or NaN if there are none. */
  percentile(share: number): number {
    const bins = [...this.#bins.values()].filter(([, , count]) => count !== 0);
    const below = (value: number): number =>
      bins.reduce(
        (sum, [from, to, count]) => sum + count * (value >= to ? 1 : value <= from ? 0 : (value - from) / (to - from)),
        0,
      );
    const wanted = share * below(Infinity);
    if (!(wanted > 0)) return NaN;
    let [low, high] = [Math.min(...bins.map(([from]) => from)), Math.max(...bins.map(([, to]) => to))];
    for (let step = 0; step < 60; step++) {
      const middle = (low + high) / 2;
      if (below(middle) < wanted) low = middle;
      else high = middle;
    }
    return Math.min(this.#most, Math.max(this.#least, high));
  }

  #count(point: Detail, sign: 1 | -1): void {
    for (const [from, to, count] of binsOf(point)) {
      if (count > 0) this.#bins.getOrInsert(`${from} ${to}`, [from, to, 0])[2] += sign * count;
    }
  }
}

function binsOf({ bounds, bucketCounts = [], scale = 0, zeroCount = 0, positive, negative }: Detail): Bin[] {
  if (bounds) {
    const edges = bounds.map(Number).filter(Number.isFinite);
    // The bins at the two ends are open, so they are taken to end at zero and at the last bound.
    return edges.length === 0 ? [] : bucketCounts.map((count, at) => {
      const to = edges[at] ?? edges.at(-1)!;
      return [at === 0 ? Math.min(0, to) : edges[at - 1] ?? to, to, count];
    });
  }
  const edge = (index: number): number => 2 ** (index * 2 ** -scale);
  const side = ({ offset, bucketCounts } = { offset: 0, bucketCounts: [] as number[] }): Bin[] =>
    bucketCounts.map((count, at) => [edge(offset + at), edge(offset + at + 1), count]);
  return [...side(negative).map(([from, to, count]): Bin => [-to, -from, count]), [0, 0, zeroCount], ...side(positive)];
}
