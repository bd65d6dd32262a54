import type { ServiceImpl } from "@connectrpc/connect";
import type { WiringService } from "../../proto/gen/tma1/v1/wiring_pb.ts";
import type { Settings } from "../../shared/settings.ts";

export function wiringService(settings: Settings): ServiceImpl<typeof WiringService> {
  return {
    getWiring: async () => {
      // Loaded late, because it brings the parsers of every agent's configuration.
      const { inspectWiring } = await import("../../adapters/wiring/inspect_wiring.ts");
      return { agents: await inspectWiring({ env: Deno.env.toObject(), settings }) };
    },
  };
}
