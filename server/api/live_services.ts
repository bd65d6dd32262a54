import type { ConnectRouter } from "@connectrpc/connect";
import { StatusService } from "../../proto/gen/tma1/v1/status_pb.ts";
import type { Daemon } from "../daemon.ts";
import { statusOf } from "../status.ts";

/** The Connect services that answer from memory. They run on the hooks' thread, so each must be quick. */
export function liveServices(router: ConnectRouter, daemon: Daemon): void {
  router.service(StatusService, { getStatus: () => statusOf(daemon) });
}
