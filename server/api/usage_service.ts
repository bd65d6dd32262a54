import type { ServiceImpl } from "@connectrpc/connect";
import { setTimeout as sleep } from "node:timers/promises";
import type { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { dearestCalls } from "../../store/reports/dearest_calls.ts";
import { pace } from "../../store/reports/pace.ts";
import { usage, type UsageReport } from "../../store/reports/usage.ts";
import type { Recorder } from "../recorder/recorder.ts";

const CATCH_UP_MS = 1000;
const POLL_MS = 10;

export function usageService(recorder: Recorder): ServiceImpl<typeof UsageService> {
  const { store, pricing, tailer } = recorder;
  let hasCaughtUp = false;

  /** Sessions that go on may never leave a quiet moment, so once it has caught up only an import counts. */
  function isImporting(): boolean {
    hasCaughtUp ||= tailer.pending === 0;
    return (!hasCaughtUp || tailer.isImporting) && recorder.status().error === undefined;
  }

  return {
    async getUsage(
      { filter = {}, groupBy, timeZone, catchUp, edges, limit },
    ): Promise<UsageReport & { importing: boolean }> {
      const deadline = performance.now() + (catchUp ? CATCH_UP_MS : 0);
      while (tailer.pending > 0 && performance.now() < deadline) await sleep(POLL_MS);
      const importing = isImporting();
      await pricing.upToDate();
      return { ...await usage(store, filter, { groupBy, timeZone: timeZone || undefined, edges, limit }), importing };
    },
    getPace: ({ filter = {} }) => pricing.upToDate().then(() => pace(store, filter, Date.now())),
    listDearestCalls: ({ filter = {} }) =>
      pricing.upToDate().then(async () => ({ calls: await dearestCalls(store, filter) })),
  };
}
