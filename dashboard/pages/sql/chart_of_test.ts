import { deepEqual, equal } from "node:assert/strict";
import { chartOf } from "./chart_of.ts";

const [day, model, usd] = [["day", "TimestampMillisecond"], ["model", "String"], ["usd", "Float64"]]
  .map(([name, type]) => ({ name: name!, type: type! }));
const at = (ms: number) => new Date(ms).toISOString();

Deno.test("chartOf makes a line for each name, over rising times", () => {
  const rows = [[at(2), "a", 3], [at(1), "b", 2], [at(1), "a", 1], [null, "a", 9]];
  deepEqual(chartOf({ columns: [day!, model!, usd!], rows }), {
    xs: [1, 2],
    series: [{ label: "a", values: [1, 3] }, { label: "b", values: [2, undefined] }],
    cut: false,
  });
});

Deno.test("chartOf makes bars without times, and nothing without figures", () => {
  deepEqual(chartOf({ columns: [model!, usd!], rows: [["a", 1], ["b", null]] }), {
    figure: "usd",
    bars: [{ label: "a", value: 1 }, { label: "b", value: undefined }],
    cut: false,
  });
  equal(chartOf({ columns: [day!, model!], rows: [[at(1), "a"]] }), undefined);
});
