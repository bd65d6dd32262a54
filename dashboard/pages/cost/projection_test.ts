import { deepEqual, equal } from "node:assert/strict";
import { DAY } from "../../state/period.ts";
import { project, projectionEdges } from "./projection.ts";

const now = new Date(2026, 0, 21, 12).getTime();
/** $10 a day, since `earliest`. */
const steady = (earliest: number) => (edge: number) => (now - Math.max(edge, earliest)) / DAY * 10;

Deno.test("project carries the last week's pace to the end of the month", () => {
  deepEqual(project(now, 0, steady(0)), { today: 5, month: 205, perDay: 10, monthEnd: 310 });
});

Deno.test("project does not take the days before recording began for free ones", () => {
  equal(project(now, now - 2 * DAY, steady(now - 2 * DAY)).perDay, 10);
});

Deno.test("project leaves an unknown cost unknown", () => {
  equal(project(now, 0, () => undefined).monthEnd, undefined);
});

Deno.test("projectionEdges rise, also on the first of a month", () => {
  const first = new Date(2026, 1, 1, 9).getTime();
  deepEqual(projectionEdges(first), [first - 7 * DAY, new Date(2026, 1, 1).getTime(), first]);
});
