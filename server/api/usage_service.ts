import type { ServiceImpl } from "@connectrpc/connect";
import { setTimeout as sleep } from "node:timers/promises";
import type { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { dearestCalls } from "../../store/reports/dearest_calls.ts";
import { pace } from "../../store/reports/pace.ts";
import { usage, type UsageReport } from "../../store/reports/usage.ts";
import type { Recorder } from "../recorder/recorder.ts";

const CATCH_UP_MS = 1000;
const POLL_MS = 10;
/** Sessions that go on may never leave a quiet moment. More unread than this is history. */
const LIVE_BYTES = 1 << 20;

export function usageService(recorder: Recorder): ServiceImpl<typeof UsageService> {
  const { store, pricing, tailer } = recorder;
  return {
    async getUsage(
      { filter = {}, groupBy, timeZone, catchUp, edges, limit },
    ): Promise<UsageReport & { importing: boolean }> {
      const deadline = performance.now() + (catchUp ? CATCH_UP_MS : 0);
      while (tailer.pending > 0 && performance.now() < deadline) await sleep(POLL_MS);
      const importing = tailer.pending > 0 && isImporting(recorder);
      await pricing.upToDate();
      return { ...await usage(store, filter, { groupBy, timeZone: timeZone || undefined, edges, limit }), importing };
    },
    getPace: ({ filter = {} }) => pricing.upToDate().then(() => pace(store, filter, Date.now())),
    listDearestCalls: ({ filter = {} }) =>
      pricing.upToDate().then(async () => ({ calls: await dearestCalls(store, filter) })),
  };
}

function isImporting(recorder: Recorder): boolean {
  const { error, transcripts } = recorder.status();
  return error === undefined && transcripts.bytesPending + transcripts.bytesRead > LIVE_BYTES;
}
