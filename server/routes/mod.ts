import type { Hono } from "hono";
import { setTimeout as sleep } from "node:timers/promises";
import { StatusSchema } from "../../proto/gen/tma1/v1/status_pb.ts";
import { connectRoutes } from "../api/connect.ts";
import { liveServices } from "../api/live_services.ts";
import { MAX_BODY_BYTES, readBody, TOO_LARGE } from "../body.ts";
import type { Daemon } from "../daemon.ts";
import { jsonApp } from "../json_app.ts";
import { plain } from "../plain_json.ts";
import { OTLP_PATHS, otlpError } from "../recorder/otlp_routes.ts";
import { statusOf } from "../status.ts";
import { dashboardRoutes } from "./dashboard.ts";
import { hookStreamRoutes } from "./hook_stream.ts";
import { hookRoutes } from "./hooks.ts";
import { settingsRoutes } from "./settings.ts";

/** Past either, an exporter is told to come back. */
const MAX_RELAYED = { exports: 256, bytes: 2 * MAX_BODY_BYTES };
/** Whoever waits for `/health` then expects advice, so it holds back while the state loads, but not for a busy store. */
const HEALTH_WAIT_MS = 2000;

/** The routes of the hooks' thread. It answers what memory can, and relays the rest to the recorder. */
export function routes(daemon: Daemon): Hono {
  const { live, recorder } = daemon;
  const started = Promise.race([live.restored, sleep(HEALTH_WAIT_MS)]);
  return jsonApp()
    .route("/", hookRoutes(daemon))
    .route("/", hookStreamRoutes(daemon))
    .route("/", connectRoutes((router) => liveServices(router, daemon)))
    .route("/", settingsRoutes(daemon))
    .route("/", dashboardRoutes())
    .get("/health", (c) => started.then(() => c.json({ status: "ok" })))
    .get("/status", async () => {
      const status = await statusOf(daemon);
      return Response.json(plain(StatusSchema, status), { status: status.error === undefined ? 200 : 503 });
    })
    .on("POST", OTLP_PATHS, async ({ req: { raw: request } }) => {
      const body = await readBody(request);
      if (!body) return otlpError(request, 413, TOO_LARGE);
      if (recorder.relaying >= MAX_RELAYED.exports || recorder.relayingBytes >= MAX_RELAYED.bytes) {
        return otlpError(request, 503, "Too many exports are waiting to be stored.");
      }
      return recorder.answerExport(request, body);
    })
    .all("*", async (c) => {
      const body = await readBody(c.req.raw);
      return body ? recorder.answer(c.req.raw, body) : c.json({ error: TOO_LARGE }, 413);
    });
}
