import type { ConnectRouter } from "@connectrpc/connect";
import { BuildService } from "../../proto/gen/tma1/v1/build_pb.ts";
import { SettingsService } from "../../proto/gen/tma1/v1/settings_pb.ts";
import { SituationService } from "../../proto/gen/tma1/v1/situation_pb.ts";
import { StatusService } from "../../proto/gen/tma1/v1/status_pb.ts";
import type { Daemon } from "../daemon.ts";
import { statusOf } from "../status.ts";
import { buildService } from "./build_service.ts";
import { SettingsEditor } from "./settings_service.ts";
import { situationService } from "./situation_service.ts";

/** The Connect services that answer from memory. They run on the hooks' thread, so each must be quick. */
export function liveServices(router: ConnectRouter, daemon: Daemon): void {
  router.service(StatusService, { getStatus: () => statusOf(daemon) });
  router.service(SituationService, situationService(daemon.live));
  router.service(SettingsService, new SettingsEditor(daemon));
  router.service(BuildService, buildService(daemon.live));
}
