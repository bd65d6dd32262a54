import { deepEqual, equal } from "node:assert/strict";
import { waterfallRows } from "./waterfall_rows.ts";

const step = (id: string, start: number, parentId?: string) => ({ id, parentId, label: id, start, end: start + 1 });
const outline = (steps: ReturnType<typeof step>[], ...collapsed: string[]) =>
  waterfallRows(steps, new Set(collapsed)).map(({ step, depth }) => "-".repeat(depth) + step.id);

Deno.test("waterfallRows nests steps in order of time, and hides what is folded", () => {
  const steps = [step("late", 5, "root"), step("leaf", 2, "early"), step("root", 0), step("early", 1, "root")];
  deepEqual(outline(steps), ["root", "-early", "--leaf", "-late"]);
  deepEqual(outline(steps, "early"), ["root", "-early", "-late"]);
});

Deno.test("waterfallRows loses no step to a missing parent, a cycle or great depth", () => {
  deepEqual(outline([step("orphan", 0, "gone"), step("a", 1, "b"), step("b", 2, "a")]), ["orphan", "a", "-b"]);
  const chain = Array.from({ length: 50_000 }, (_, at) => step(String(at), at, String(at - 1)));
  equal(waterfallRows(chain, new Set()).at(-1)!.depth, 49_999);
});
