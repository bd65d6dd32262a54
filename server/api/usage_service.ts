import type { ServiceImpl } from "@connectrpc/connect";
import type { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { dearestCalls } from "../../store/reports/dearest_calls.ts";
import { pace } from "../../store/reports/pace.ts";
import { usage, type UsageReport } from "../../store/reports/usage.ts";
import type { Recorder } from "../recorder/recorder.ts";

export function usageService({ store, pricing, tailer }: Recorder): ServiceImpl<typeof UsageService> {
  return {
    async getUsage(
      { filter = {}, groupBy, timeZone, edges, limit },
    ): Promise<UsageReport & { importing: boolean }> {
      const importing = tailer.isImporting;
      await pricing.upToDate();
      return { ...await usage(store, filter, { groupBy, timeZone: timeZone || undefined, edges, limit }), importing };
    },
    getPace: ({ filter = {} }) => pricing.upToDate().then(() => pace(store, filter, Date.now())),
    listDearestCalls: ({ filter = {} }) =>
      pricing.upToDate().then(async () => ({ calls: await dearestCalls(store, filter) })),
  };
}
