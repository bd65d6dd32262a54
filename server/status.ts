import { create } from "@bufbuild/protobuf";
import { type Status, StatusSchema } from "../proto/gen/tma1/v1/status_pb.ts";
import { dashboardUrl } from "../shared/settings.ts";
import { VERSION } from "../shared/version.ts";
import type { Daemon } from "./daemon.ts";

export async function statusOf({ settings, live, recorder }: Daemon): Promise<Status> {
  // Counted before the recorder is asked, so that nothing slips between the two counts on its way there.
  const waiting = live.pending + recorder.relaying;
  const stored = await recorder.status();
  return create(StatusSchema, {
    status: stored?.error === undefined ? "ok" : "degraded",
    error: stored?.error,
    version: VERSION,
    dashboard: dashboardUrl(settings),
    storage: settings.storage,
    greptimedb: stored ? stored.greptimedb : settings.storage === "greptimedb" ? "starting" : undefined,
    databaseAccess: stored?.access,
    spooled: stored?.spooled,
    pending: waiting + (stored?.pending ?? 1),
    transcripts: stored?.transcripts,
  });
}
