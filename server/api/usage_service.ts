import type { ServiceImpl } from "@connectrpc/connect";
import type { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { dearestCalls } from "../../store/reports/dearest_calls.ts";
import { pace } from "../../store/reports/pace.ts";
import { usage, usageRows } from "../../store/reports/usage.ts";
import type { Recorder } from "../recorder/recorder.ts";

export function usageService({ store, pricing, tailer }: Recorder): ServiceImpl<typeof UsageService> {
  return {
    getUsage: async ({ filter = {}, groupBy, timeZone, edges, limit, skipTotals }) => {
      const importing = tailer.isImporting;
      await pricing.upToDate();
      const options = { groupBy, timeZone: timeZone || undefined, edges, limit };
      const report = skipTotals
        ? { rows: await usageRows(store, filter, options) }
        : await usage(store, filter, options);
      return { ...report, importing };
    },
    getPace: ({ filter = {} }) => pricing.upToDate().then(() => pace(store, filter, Date.now())),
    listDearestCalls: ({ filter = {} }) =>
      pricing.upToDate().then(async () => ({ calls: await dearestCalls(store, filter) })),
  };
}
