import type { ServiceImpl } from "@connectrpc/connect";
import type { OverviewService } from "../../proto/gen/tma1/v1/overview_pb.ts";
import { liveSessions } from "../../store/reports/live_sessions.ts";
import { weekPattern } from "../../store/reports/week_pattern.ts";
import type { Recorder } from "../recorder/recorder.ts";

export function overviewService({ store, pricing }: Recorder): ServiceImpl<typeof OverviewService> {
  return {
    getWeekPattern: async ({ filter = {}, timeZone }) => ({ calls: await weekPattern(store, filter, timeZone) }),
    listLiveSessions: async ({ filter = {} }) => {
      await pricing.upToDate();
      return { sessions: await liveSessions(store, filter, Date.now()) };
    },
  };
}
