import type { ServiceImpl } from "@connectrpc/connect";
import type { SecurityService } from "../../proto/gen/tma1/v1/security_pb.ts";
import type { Reader } from "../../store/engine.ts";
import { latestSignals, signalCounts } from "../../store/reports/security.ts";

const LISTED = 200;

export function securityService(store: Reader): ServiceImpl<typeof SecurityService> {
  return {
    countSignals: ({ filter = {}, edges }) => signalCounts(store, filter, edges),
    listSignals: ({ filter = {}, ...only }) =>
      latestSignals(store, filter, LISTED + 1, only)
        .then((signals) => ({ signals: signals.slice(0, LISTED), truncated: signals.length > LISTED })),
  };
}
