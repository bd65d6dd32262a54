import { type Usage, type UsageReport, UsageService } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { api } from "../../state/api.ts";
import { filter, filterBefore } from "../../state/filter.ts";
import { type Bucketed, useBucketed } from "../../state/use_bucketed.ts";
import { type Data, useData } from "../../state/use_data.ts";
import type { Dimension } from "./usage_rows.ts";

type Grouped = { groupBy: [Dimension, ...Dimension[]] };
export type UsageOverTime = Bucketed<UsageReport, Grouped>;

export const usageApi = api(UsageService);

export function useUsageOverTime(...groupBy: Grouped["groupBy"]): Data<UsageOverTime> {
  return useBucketed(usageApi.getUsage, { groupBy });
}

/** The dearest `limit` of a dimension. */
export function useDearest(
  dimension: Dimension,
  limit: number,
  { skipTotals = false } = {},
): Data<UsageReport & { dimension: Dimension }> {
  const request = { filter: filter.value, groupBy: [dimension], limit, skipTotals };
  return useData(async (request, options) => ({ ...await usageApi.getUsage(request, options), dimension }), request);
}

/** The totals of the period before the filter bar's, if anything happened in it. */
export function useUsageBefore(): Usage | undefined {
  const { value } = useData(usageApi.getUsage, { filter: filterBefore.value });
  return value && !hasNoCalls(value) ? value.totals : undefined;
}

export function hasNoCalls({ totals }: UsageReport): boolean {
  return totals!.calls + totals!.failedCalls === 0;
}

/** Whether a page that rests on this report has nothing to show. */
export function isBlank({ value, stale }: Data<UsageReport>): boolean {
  return value !== undefined && !stale && !value.importing && hasNoCalls(value);
}
