import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceImpl } from "@connectrpc/connect";
import type { Insight, PromptService, ScorePromptsResponseSchema } from "../../proto/gen/tma1/v1/prompts_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { redactValue } from "../../shared/redact.ts";
import { savedInsights } from "../../store/reports/insights.ts";
import { promptTurns } from "../../store/reports/prompt_turns.ts";
import type { Store } from "../../store/store.ts";
import { promptInsights } from "../../store/tables.ts";
import { scorePrompts } from "../prompts/score.ts";
import type { Reviewer } from "../review/reviewer.ts";
import { within } from "./within.ts";

const MAX_SCORED = 500;
const MAX_INSIGHT_CHARS = 500_000;
export const INSIGHTS_LISTED = { usual: 10, max: 50 };

export function promptService(store: Store, reviewer: Reviewer): ServiceImpl<typeof PromptService> {
  return {
    async scorePrompts({ filter = {} }): Promise<MessageInitShape<typeof ScorePromptsResponseSchema>> {
      const turns = await promptTurns(store, filter, MAX_SCORED + 1);
      return { prompts: scorePrompts(turns.slice(0, MAX_SCORED)), truncated: turns.length > MAX_SCORED };
    },
    getReviewer: () => reviewer.describe(),
    reviewPrompt: (request) => reviewer.review(request),
    summarizePrompts: (request) => reviewer.summarize(request),
    saveInsight: async (insight) => ({ insightId: await saveInsight(store, insight) }),
    listInsights: async ({ limit }) => ({ insights: await savedInsights(store, within(INSIGHTS_LISTED, limit)) }),
  };
}

/** @returns its id. */
export async function saveInsight(store: Store, insight: Insight): Promise<string> {
  if (insight.summary.trim() === "") throw new UserError("summary is required");
  if (JSON.stringify(insight).length > MAX_INSIGHT_CHARS) {
    throw new UserError(`An insight may hold at most ${MAX_INSIGHT_CHARS} characters.`);
  }
  const row = {
    ...redactValue(insight),
    ts: Date.now(),
    insightId: crypto.randomUUID(),
    avgScore: Math.round(Math.max(0, Math.min(100, insight.avgScore || 0))),
  };
  await store.change((writer) => writer.append(promptInsights, [row]));
  return row.insightId;
}
