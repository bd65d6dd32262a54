import type { VNode } from "preact";
import type { Latency } from "../../../proto/gen/tma1/v1/performance_pb.ts";
import type { Usage } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { compact, cost, count, duration, percent } from "../../kit/format.ts";
import { Stat, type StatProps, Stats } from "../../kit/stat.tsx";
import { perBucket } from "../../state/use_bucketed.ts";
import type { UsageOverTime } from "../cost/use_usage.ts";
import { errorRate } from "../performance/rates.ts";
import { t } from "./strings.ts";

interface TotalsProps {
  report: UsageOverTime;
  before?: Usage;
  latency?: Latency;
  latencyBefore?: Latency;
}

export function Totals({ report: { totals, edges, rows }, before, latency, latencyBefore }: TotalsProps): VNode {
  const trend = (field: "costUsd" | "totalTokens" | "calls" | "failedCalls"): (number | undefined)[] =>
    perBucket(edges, rows, (row) => row.usage![field]);
  const figures = (field: "costUsd" | "totalTokens" | "calls"): Pick<StatProps, "value" | "before" | "trend"> => (
    { value: totals![field], before: before?.[field], trend: trend(field) }
  );
  const isPartial = totals!.unpricedCalls > 0 && totals!.costUsd !== undefined;
  return (
    <Stats>
      <Stat label={t.cost} format={cost} {...figures("costUsd")} atLeast={isPartial} />
      <Stat label={t.tokens} format={compact} {...figures("totalTokens")} />
      <Stat label={t.requests} format={count} {...figures("calls")} />
      <Stat
        label={t.latency}
        format={duration}
        value={latency?.p50Ms}
        before={latencyBefore?.p50Ms}
        better="lower"
        note={latency && (latency.p95Ms === undefined ? t.notReported : t.p95({ value: duration(latency.p95Ms) }))}
      />
      <Stat
        label={t.errors}
        format={percent}
        value={errorRate(totals!)}
        before={before && errorRate(before)}
        better="lower"
        trend={trend("failedCalls")}
      />
    </Stats>
  );
}
