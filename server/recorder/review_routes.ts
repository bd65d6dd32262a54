import type { JsonValue } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { Hono } from "hono";
import {
  InsightSchema,
  PromptReviewSchema,
  PromptSummarySchema,
  ReviewPromptRequestSchema,
  SummarizePromptsRequestSchema,
} from "../../proto/gen/tma1/v1/prompts_pb.ts";
import type { DataType } from "../../store/published/query_result.ts";
import { type InsightRow, savedInsights } from "../../store/reports/insights.ts";
import type { Store } from "../../store/store.ts";
import { promptInsights } from "../../store/tables.ts";
import { INSIGHTS_LISTED, saveInsight } from "../api/prompt_service.ts";
import { within } from "../api/within.ts";
import { bodyOf, messageFrom, plain, whole } from "../plain_json.ts";
import type { Reviewer } from "../review/reviewer.ts";
import { queryReply } from "./query_routes.ts";

const DATA_TYPES: Record<string, DataType> = { time: "TimestampMillisecond", integer: "Int64" };

/** The LLM review and its saved insights as plain JSON, for scripts. */
export function reviewRoutes(store: Store, reviewer: Reviewer): Hono {
  return new Hono()
    .get("/api/evaluate", () => Response.json(reviewer.describe()))
    .post("/api/evaluate", async (c) => {
      const review = reviewer.review(messageFrom(ReviewPromptRequestSchema, await bodyOf(c)));
      return review.then((answer) => Response.json(plain(PromptReviewSchema, answer)), providerFailure);
    })
    .post("/api/evaluate/summary", async (c) => {
      const summary = reviewer.summarize(messageFrom(SummarizePromptsRequestSchema, await bodyOf(c)));
      return summary.then((answer) => Response.json(plain(PromptSummarySchema, answer)), providerFailure);
    })
    .post("/api/insights", async (c) => {
      const { ts: _, patterns, sample_prompts: sample, ...fields } = await bodyOf(c);
      const insight = messageFrom(InsightSchema, {
        ...fields,
        patterns: asText(patterns),
        sample_prompts: asText(sample),
      });
      return Response.json({ insight_id: await saveInsight(store, insight) });
    })
    .get(
      "/api/insights",
      async (c) => asQueryResult(await savedInsights(store, within(INSIGHTS_LISTED, whole(c, "limit")))),
    )
    .get("/api/insights/:id", async (c) => asQueryResult(await savedInsights(store, 1, c.req.param("id"))));
}

function providerFailure(error: unknown): Response {
  if (!(error instanceof ConnectError)) throw error;
  return Response.json({ error: error.rawMessage }, { status: error.code === Code.ResourceExhausted ? 429 : 502 });
}

/** A list may come as it is, or as the JSON text that is stored. */
function asText(list: JsonValue = []): string {
  return typeof list === "string" ? list : JSON.stringify(list);
}

/** In the shape of `/api/query`. */
function asQueryResult(insights: InsightRow[]): Response {
  const columns = promptInsights.columns.map((column) => ({ ...column, type: DATA_TYPES[column.type] ?? "String" }));
  const rows = insights.map((insight) => columns.map(({ field }) => Reflect.get(insight, field)));
  return Response.json(queryReply({ columns, rows, truncated: false }));
}
