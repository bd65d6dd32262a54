import type { ServiceImpl } from "@connectrpc/connect";
import type { PerformanceService } from "../../proto/gen/tma1/v1/performance_pb.ts";
import type { Reader } from "../../store/engine.ts";
import { gateway } from "../../store/reports/performance/gateway.ts";
import { latency, modelPerformance } from "../../store/reports/performance/models.ts";
import { permissionWaits, toolPerformance } from "../../store/reports/performance/tools.ts";

export function performanceService(store: Reader): ServiceImpl<typeof PerformanceService> {
  return {
    getLatency: ({ filter = {} }) => latency(store, filter),
    getModelPerformance: ({ filter = {}, edges }) => modelPerformance(store, filter, edges),
    getToolPerformance: ({ filter = {}, edges }) => toolPerformance(store, filter, edges),
    getPermissionWaits: async ({ filter = {} }) => ({ tools: await permissionWaits(store, filter) }),
    getGateway: ({ filter = {} }) => gateway(store, filter),
  };
}
