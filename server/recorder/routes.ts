import type { Hono } from "hono";
import type { Settings } from "../../shared/settings.ts";
import { connectRoutes } from "../api/connect.ts";
import { storeServices } from "../api/store_services.ts";
import { jsonApp } from "../json_app.ts";
import { anomalyRoutes } from "./anomaly_routes.ts";
import { otlpRoutes } from "./otlp_routes.ts";
import { promRoutes } from "./prom_routes.ts";
import { queryRoutes } from "./query_routes.ts";
import type { Recorder } from "./recorder.ts";
import { reviewRoutes } from "./review_routes.ts";
import { usageRoutes } from "./usage_routes.ts";

/** The routes that need the store. Whatever the hooks' thread does not answer itself comes here. */
export function recorderRoutes(recorder: Recorder, settings: Settings): Hono {
  return jsonApp()
    .route("/", otlpRoutes(recorder))
    .route("/", queryRoutes(recorder.userSql))
    .route("/", usageRoutes(recorder))
    .route("/", anomalyRoutes(recorder.store))
    .route("/", reviewRoutes(recorder.store, recorder.reviewer))
    .route("/", promRoutes(recorder.store.engine.server))
    .route("/", connectRoutes((router) => storeServices(router, recorder, settings)));
}
