import { Hono } from "hono";
import { HOUR } from "../../perception/time.ts";
import {
  GetAnomalyBudgetResponseSchema,
  GetFollowRateResponseSchema,
  SentAnomalySchema,
} from "../../proto/gen/tma1/v1/anomalies_pb.ts";
import type { Reader } from "../../store/engine.ts";
import { AnomalyReports } from "../api/anomaly_service.ts";
import { plain, whole } from "../plain_json.ts";

/** The anomaly reports as plain JSON, for scripts. */
export function anomalyRoutes(reader: Reader): Hono {
  const reports = new AnomalyReports(reader);
  return new Hono()
    .get("/api/anomalies", async (c) => {
      const filter = { since: Date.now() - 24 * HOUR, sessionId: c.req.query("session_id") };
      const { anomalies = [] } = await reports.listAnomalies({ filter, limit: whole(c, "limit") });
      const listed = anomalies.map((sent) => ({ ...plain(SentAnomalySchema, sent), ts: new Date(sent.ts!) }));
      return Response.json({ anomalies: listed, count: listed.length });
    })
    .get("/api/anomalies/budget", async (c) => {
      const report = await reports.getAnomalyBudget({ days: whole(c, "days"), budget: whole(c, "budget") });
      return Response.json(plain(GetAnomalyBudgetResponseSchema, report));
    })
    .get("/api/anomalies/follow-rate", async (c) => {
      const report = await reports.getFollowRate({ days: whole(c, "days"), window: whole(c, "window") });
      return Response.json(plain(GetFollowRateResponseSchema, report));
    });
}
