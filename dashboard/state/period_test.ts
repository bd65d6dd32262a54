import * as fc from "fast-check";
import { deepEqual, equal, ok } from "node:assert/strict";
import { bucketEdges, DAY, HOUR, MINUTE, periodBefore, periodOf } from "./period.ts";

const local = (day: number, hour = 0, minute = 0) => new Date(2026, 0, day, hour, minute).getTime();

Deno.test("periodOf takes whole local days, today included", () => {
  deepEqual(periodOf("7d", local(20, 15, 30)), { since: local(14), until: local(20, 15, 31) });
  deepEqual(periodOf("6h", local(20, 15, 30)), { since: local(20, 9, 31), until: local(20, 15, 31) });
  equal(periodOf("all", local(20, 15), local(3, 11)).since, local(3));
});

Deno.test("periodBefore compares a part of today with the same part of its day", () => {
  deepEqual(periodBefore({ since: local(14), until: local(20, 15) }), { since: local(7), until: local(13, 15) });
  deepEqual(periodBefore({ since: local(20, 9), until: local(20, 15) }), { since: local(20, 3), until: local(20, 9) });
});

Deno.test("bucketEdges covers any period with a chart's worth of buckets", async () => {
  const lengths = fc.oneof(...[HOUR, 3 * DAY, 100 * DAY, 20_000 * DAY].map((max) => fc.integer({ min: MINUTE, max })));
  await fc.assert(
    fc.property(fc.integer({ min: 1e12, max: 2e12 }), lengths, (since, length) => {
      const edges = bucketEdges({ since, until: since + length });
      ok(edges[0]! <= since && edges[1]! > since);
      ok(edges.at(-2)! < since + length && edges.at(-1)! >= since + length);
      ok(edges.length <= 96 && edges.every((edge, at) => edge > (edges[at - 1] ?? 0)));
    }),
    { seed: 7, numRuns: 200 },
  );
});
