import { deepEqual, equal, ok } from "node:assert/strict";
import { loadSettings } from "../../../shared/settings.ts";
import type { MetricPoint } from "../../../shared/telemetry.ts";
import { ScratchFolder } from "../../../tests/support/scratch_folder.ts";
import { Store } from "../../store.ts";
import { telemetryRows } from "../../telemetry_rows.ts";
import { metricChart } from "./chart.ts";

const NOON = Date.UTC(2026, 2, 2, 12);
const time = (minute: number) => NOON + minute * 60_000;
const nanos = (minute: number) => BigInt(time(minute)) * 1_000_000n;
/** Three buckets of ten minutes. */
const EDGES = [0, 10, 20, 30].map(time);
const emitter = {
  serviceName: "shop",
  resourceAttributes: {},
  resourceSchemaUrl: "",
  scopeName: "",
  scopeVersion: "",
  scopeAttributes: {},
  scopeSchemaUrl: "",
};

Deno.test("a metric's chart", async (t) => {
  using folder = new ScratchFolder();
  const store = await Store.open(loadSettings({ TMA1_DATA_DIR: folder.root }));
  let metrics = 0;
  /** Stores a cumulative counter's points, unless they say otherwise. */
  async function record(common: Partial<MetricPoint>, ...readings: [number, number, Partial<MetricPoint>?][]) {
    const name = `metric${metrics++}`;
    const usual = { emitter, name, description: "", unit: "", attributes: {}, start: nanos(-60) };
    const kind = { metricType: "sum", temporality: "cumulative", monotonic: true } as const;
    const points = readings.map(([minute, value, own]) => ({
      ...usual,
      ...kind,
      ...common,
      time: nanos(minute),
      value,
      ...own,
    }));
    await store.write({ events: [], telemetry: telemetryRows({ logs: [], spans: [], points }, store.host) });
    return async (statistic = "", splitBy = "") =>
      (await metricChart(store, { since: EDGES[0], until: EDGES[3] }, EDGES, { name, statistic, splitBy })).series;
  }
  const values = (series: { values: number[] }[]) => series.map(({ values }) => values);

  await t.step("adds up deltas", async () => {
    const chart = await record({ temporality: "delta" }, [-1, 100], [1, 2], [2, 3], [25, 4]);
    deepEqual(values(await chart()), [[5, NaN, 4]]);
  });

  await t.step("takes what a running total gained, from before the period and across a restart", async () => {
    const restarted = { start: nanos(13) };
    const chart = await record({}, [-1, 100], [1, 102], [2, 105], [12, 110], [14, 200, restarted], [
      25,
      200,
      restarted,
    ]);
    deepEqual(await chart(), [{ label: "", rest: false, values: [5, 205, 0], overall: 210 }]);
  });

  await t.step("without a start time, a fall is a restart and the first total is only a base", async () => {
    const chart = await record({ start: 0n }, [1, 500], [2, 510], [3, 4], [4, 6], [11, 7]);
    deepEqual(values(await chart()), [[16, 1, NaN]]);
  });

  await t.step("keeps apart two processes that send the same labels", async () => {
    const other = { emitter: { ...emitter, resourceAttributes: { "process.pid": 2 } } };
    const chart = await record({}, [1, 10], [2, 1, other], [11, 12], [12, 4, other]);
    deepEqual(values(await chart()), [[11, 5, NaN]]);
  });

  await t.step("reads a gauge and an up-down counter as levels", async () => {
    const gauge = await record({ metricType: "gauge", temporality: undefined, monotonic: false }, [1, 2], [2, 6], [
      11,
      -1,
    ]);
    deepEqual([values(await gauge()), values(await gauge("max"))], [[[4, -1, NaN]], [[6, -1, NaN]]]);
    const queue = await record({ monotonic: false }, [1, 9], [2, 3], [3, 5, { attributes: { lane: "b" } }], [11, 1]);
    deepEqual(values(await queue()), [[8, 1, NaN]]);
  });

  await t.step("takes a histogram's mean and percentiles from what it gained", async () => {
    const detail = (bucketCounts: number[]) => ({
      count: bucketCounts[0]! + bucketCounts[1]!,
      detail: { bounds: [10, 20], bucketCounts },
    });
    const chart = await record({ metricType: "histogram", monotonic: false }, [-1, 500, detail([100, 0, 0])], [
      1,
      650,
      detail([100, 10, 0]),
    ]);
    const overall = async (statistic: string) => (await chart(statistic))[0]!.overall;
    deepEqual([await overall("mean"), await overall("count"), await overall("sum")], [15, 10, 150]);
    ok(Math.abs(await overall("p95") - 19.5) < 1e-9);

    const positive = { offset: 2, bucketCounts: [1, 2, 1] };
    const exponential = await record({ metricType: "exponential_histogram", temporality: "delta" }, [1, 50, {
      count: 4,
      detail: { scale: 0, positive },
    }]);
    ok(Math.abs((await exponential("p50"))[0]!.overall - 12) < 1e-9);
  });

  await t.step("splits by a label, and joins what is past the eighth", async () => {
    const chart = await record(
      {},
      ...Array.from({ length: 11 }, (_, at) => [1, at + 1, { attributes: { at } }] as never),
    );
    const series = await chart("", "at");
    deepEqual(series.map(({ overall }) => overall), [11, 10, 9, 8, 7, 6, 5, 4, 6]);
    equal(series.at(-1)!.rest, true);
  });
  await store.close();
});
