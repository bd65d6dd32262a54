import type { ServiceImpl } from "@connectrpc/connect";
import type { SurroundingsService } from "../../proto/gen/tma1/v1/surroundings_pb.ts";
import type { Reader } from "../../store/engine.ts";
import { finishedBuilds, outsideChanges } from "../../store/reports/anomalies/surroundings.ts";

const LISTED = 200;

export function surroundingsService(store: Reader): ServiceImpl<typeof SurroundingsService> {
  return {
    listBuilds: async ({ filter = {} }) => ({ builds: await finishedBuilds(store, filter, LISTED) }),
    listOutsideChanges: async ({ filter = {} }) => ({ changes: await outsideChanges(store, filter, LISTED) }),
  };
}
